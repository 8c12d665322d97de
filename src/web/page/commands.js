// The controls that start a run, and those that hold it or let it go on.

import { post } from "./api.js";
import { button, checkbox, choice, command, enable, setOptions, tabs } from "./controls.js";
import { box, el, sentence, setText } from "./dom.js";
import { kept } from "./drafts.js";
import { link, onConnect, watch } from "./link.js";
import { METHODS, spaced } from "./words.js";

const SPEEDS_PERCENT = [75, 50, 40, 25, 10, 5];
const MOST_MOVES = 500;

const method = kept(choice("method", "Method", Object.entries(METHODS)));
const pattern = choice("pattern", "Pattern");
const length = kept(
  el("input", {
    id: "scramble-moves",
    type: "number",
    min: 1,
    max: MOST_MOVES,
    placeholder: "Moves: random",
    ariaLabel: "Number of moves; leave it empty for a random cube",
  }),
);
const moves = kept(
  el("input", {
    id: "moves",
    type: "text",
    placeholder: "R U R' U'",
    ariaLabel: "Moves",
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: false,
  }),
);
const speed = choice("speed", "Speed of the next run", [
  ["", "Speed"],
  ...SPEEDS_PERCENT.map((percent) => [`${percent}`, `${percent}%`]),
]);
const stepwise = el("input", { id: "stepwise" });

onConnect(({ patterns }) =>
  setOptions(
    pattern,
    patterns.map((name) => [name, sentence(spaced(name))]),
  ),
);

/**
 * Starts a run at the pace that is chosen, which holds for this one only. Gives its id.
 * @param {string} job
 * @param {object} body
 * @returns {Promise<number>}
 */
async function start(job, body) {
  const pace = { speed_percent: Number(speed.value) || undefined, paused: stepwise.checked || undefined };
  const { id } = await post(job, { ...body, ...pace });
  [speed.value, stepwise.checked] = ["", false];
  return id;
}

/**
 * @param {string} [cube]
 * @param {number} [revision] Of the cube that the user has before their eyes.
 */
export const startSolve = (cube, revision) =>
  start("solve", { method: method.value, cube, revision, correction: Boolean(cube) });

function scramble() {
  if (!length.validity.valid)
    throw new Error(`a scramble has 1 to ${MOST_MOVES} moves; leave it empty for a random cube`);
  return start("scramble", { moves: length.value ? length.valueAsNumber : undefined });
}

function makeMoves() {
  if (!moves.value.trim()) throw new Error("type some moves first, such as `R U R' U'`");
  return start("moves", { moves: moves.value });
}

function paceBar() {
  const holdOrGo = () => post(link.status?.paused ? "resume" : "pause");
  const hold = command("Pause", holdOrGo, { id: "pause" }, (status) => status.run);
  const step = button("Step", () => post("step"), {
    id: "step",
    ariaDisabled: "true",
    title: "Make one step, and pause",
  });
  watch((status) => {
    setText(hold, status?.paused ? "Resume" : "Pause");
    enable(step, status?.run);
  });
  return box("bar pace for-owner", speed, checkbox(stepwise, "Start paused"), hold, step);
}

/** @param {() => unknown} solve */
export function createCommands(solve) {
  const go = command("Make moves", makeMoves, { id: "make-moves" });
  moves.addEventListener("keydown", (event) => event.key === "Enter" && !event.repeat && go.click());
  const makePattern = () => start("pattern", { pattern: pattern.value });
  const jobs = tabs("jobs", {
    Solve: box("bar", method, command("Solve", solve, { id: "solve", className: "primary" })),
    Scramble: box("bar", length, command("Scramble", scramble, { id: "scramble" })),
    Pattern: box("bar for-owner", pattern, command("Make pattern", makePattern, { id: "make-pattern" })),
    Moves: box("bar for-owner", moves, go),
  });
  return box("commands", jobs, paceBar());
}
