// A race of a visitor against the robot. The visitor's clock runs in this browser, so it outlasts a reload and can
// be stopped while the robot is out of reach.

import { action, agrees } from "./actions.js";
import { post } from "./api.js";
import { button, showScreen } from "./controls.js";
import { box, el, seconds, setText } from "./dom.js";
import { draft } from "./drafts.js";
import { addEntry } from "./leaderboard.js";
import { watch } from "./link.js";

const TICK_MS = 50;
/** The most that the leaderboard takes. */
const LONGEST_NAME = 40;

const NO_RACE = {
  /** When it began, by this computer's clock. */
  began: 0,
  runId: 0,
  /** The two times, once they are known. */
  ms: 0,
  robotMs: 0,
  robotFailed: false,
  name: "",
};
const race = draft("race.1", NO_RACE);
const isRunning = () => race.now.began > 0 && !race.now.ms;

const timer = el("div", { id: "race-timer", className: "big-time", role: "timer" });
const verdict = el("p", { id: "race-verdict", className: "headline", role: "status" });
export const visitorsClock = box("racer", el("p", { className: "billing" }, "You"), timer, verdict);

function standing() {
  const { ms, robotMs, robotFailed } = race.now;
  if (!ms) return robotMs ? "Keep going!" : "Go!";
  if (robotFailed) return "You win!";
  if (!robotMs) return "The robot is still at it";
  const gap = seconds(Math.abs(ms - robotMs));
  return ms <= robotMs ? `You win by ${gap} s!` : `Robot wins by ${gap} s`;
}

function tick() {
  setText(timer, seconds(race.now.ms || Math.max(0, Date.now() - race.now.began)));
  if (isRunning()) setTimeout(tick, TICK_MS);
}

function draw() {
  visitorsClock.hidden = !race.now.began;
  setText(verdict, standing());
}

watch((status) => {
  const run = status?.last_run;
  if (run?.id !== race.now.runId || race.now.robotMs || race.now.robotFailed) return;
  race.set(run.error ? { robotFailed: true } : { robotMs: run.ms });
  draw();
});

/**
 * @param {HTMLSelectElement} method
 * @param {HTMLElement} scramble
 */
export function createRace(method, scramble) {
  /** @param {Partial<typeof NO_RACE>} changes */
  function turnTo(changes) {
    race.set(changes);
    name.value = race.now.name;
    draw();
    tick();
    if (isRunning()) showScreen(running, done);
    else if (race.now.ms) showScreen(naming, name);
    else showScreen(ready);
  }

  async function start() {
    const { id } = await post("solve", { method: method.value });
    turnTo({ ...NO_RACE, began: Date.now(), runId: id });
  }

  const finish = () => isRunning() && turnTo({ ms: Math.max(1, Date.now() - race.now.began) });

  async function add() {
    if (!name.value.trim()) throw new Error("type a name first");
    await addEntry({ name: name.value, ms: race.now.ms, robot_ms: race.now.robotMs || null });
    turnTo(NO_RACE);
  }

  async function discard() {
    if (await agrees("leave this time off the leaderboard?", "Discard")) turnTo(NO_RACE);
  }

  const done = button("Done! (or the space bar)", finish, { id: "race-done", className: "primary" });
  const name = el("input", { id: "race-name", type: "text", maxLength: LONGEST_NAME, autocomplete: "off" });
  Object.assign(name, { placeholder: "Your name", ariaLabel: "Your name" });
  const enter = action("Add", add, { id: "race-add", className: "primary snug" });
  const isIdle = (/** @type {Status} */ { state }) => state === "idle";
  const ready = box(
    "bar",
    method,
    scramble,
    action("Start race", start, { id: "race-start", className: "primary" }, isIdle),
  );
  const running = box("bar", done);
  const naming = box("bar", name, enter, button("Discard", discard, { id: "race-discard", className: "snug" }));
  const panel = box("race for-owner", ready, running, naming);

  name.addEventListener("input", () => race.set({ name: name.value }));
  name.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.repeat) enter.click();
    // The space bar that stopped the clock may still be down.
    if (event.key === " " && !name.value) event.preventDefault();
  });
  done.addEventListener("pointerdown", finish);
  document.addEventListener("keydown", (event) => {
    const isForStop = event.target instanceof Element && event.target.id === "stop";
    if (event.key !== " " || isForStop || !isRunning() || !visitorsClock.checkVisibility()) return;
    event.preventDefault();
    finish();
  });

  for (const row of [ready, running, naming]) row.hidden = true;
  turnTo({});
  return panel;
}
