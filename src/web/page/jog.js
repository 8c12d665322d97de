// Moves one joint, or makes one step. Every tap counts, in its turn, until one is refused or the robot is stopped.

import { Refusal, get, post } from "./api.js";
import { button, choice, command, enable, setOptions } from "./controls.js";
import { box, el, pause, sentence, setText } from "./dom.js";
import { onConnect, watch } from "./link.js";
import { unlessStopped } from "./stop.js";
import { spaced } from "./words.js";

const JOGS_DEG = [-10, -1, 1, 10];
/** More would go on moving long after the last tap. */
const MOST_WAITING = 5;
const POLL_MS = 60;

const joints = el("div", { id: "joints" });
const steps = choice("steps", "Step");
/** @type {Map<string, HTMLElement>} */
const angles = new Map();
/** The first is under way. @type {{ joint: string, by_deg: number }[]} */
const waiting = [];

/** @param {Status} status */
export const canJog = ({ state, reason }) => state === "idle" || state === "starting" || reason?.error === "jogged";

/**
 * Adds to a refusal which joint to move first.
 * @param {unknown} error
 * @param {string} joint
 */
function withRemedy(error, joint) {
  if (!(error instanceof Refusal) || !/^with the .* degrees, /.test(error.message)) return error;
  const text = spaced(error.message);
  const others = [...angles.keys()].filter((other) => other !== joint && text.includes(spaced(other)));
  const first = others.length ? `the ${others.map(spaced).join(" or the ")}` : "another joint";
  return new Error(`${text.replace("; nothing moved", "")}; move ${first} first, or make a step`);
}

/**
 * @param {string} joint
 * @param {number} by_deg
 */
async function jog(joint, by_deg) {
  if (waiting.length >= MOST_WAITING || waiting.push({ joint, by_deg }) > 1) return;
  const check = unlessStopped();
  try {
    for (; waiting.length; waiting.shift()) {
      check();
      await post("jog", waiting[0]);
      while ((await get("status")).state === "busy") await pause(POLL_MS);
    }
  } catch (error) {
    throw withRemedy(error, waiting.splice(0)[0].joint);
  }
}

/** @param {Status | null} status */
function enableJogs(status) {
  // The status may still tell of a jog that has just ended, so only a run or a loop shuts the buttons.
  const allowed = status && (canJog(status) || (status.state === "busy" && !status.run && !status.loop));
  joints.querySelectorAll("button").forEach((control) => enable(control, allowed));
}

/** @param {string} joint */
function jointRow(joint) {
  const jogs = JOGS_DEG.map((by) =>
    button(`${by > 0 ? "+" : "−"}${Math.abs(by)}°`, () => jog(joint, by), {
      ariaLabel: `${spaced(joint)} by ${by} degrees`,
    }),
  );
  const angle = el("output", { id: `joint-${joint}`, ariaLive: "off" });
  angles.set(joint, angle);
  return box("joint", el("span", {}, sentence(spaced(joint)), angle), ...jogs);
}

/**
 * The daemon makes the first step that has the name or the turn asked for, so some can be had by neither.
 * @param {Step[]} possible
 */
export function stepOptions(possible) {
  return possible.flatMap((step) => {
    const reaches = (/** @type {string} */ word) =>
      possible.find(({ name, turn }) => word === name || word === turn) === step;
    const word = [step.turn, step.name].find((word) => word && reaches(word));
    const label = `${step.name}${step.turn ? ` (${step.turn})` : ""}: ${step.joints.map(spaced).join(", ")}`;
    // With the label in the value, a choice lapses when its word comes to mean another step.
    return word ? [[JSON.stringify([word, label]), label]] : [];
  });
}

onConnect((robot) => {
  if (String([...angles.keys()]) === String(robot.joints)) return;
  angles.clear();
  joints.replaceChildren(...robot.joints.map(jointRow));
});

watch((status) => {
  angles.forEach((angle, joint) => setText(angle, status ? `${status.joints[joint]?.toFixed(1)}°` : "–"));
  enableJogs(status);
  if (!status || status.state === "busy") return;
  const options = stepOptions(status.steps ?? []);
  setOptions(steps, [["", options.length ? "Choose a step" : "No step from here"], ...options]);
});

function makeStep() {
  if (!steps.value)
    throw new Error(steps.length > 1 ? "choose a step first" : "no step begins where the joints stand; press Reset");
  return post("jog", { step: JSON.parse(steps.value)[0] });
}

// The steps change with every step, so they are a list to choose from: buttons would change under the finger.
export const jogPanel = box(
  "jog",
  box("bar", steps, command("Make step", makeStep, { id: "make-step", className: "snug" }, canJog)),
  joints,
);
