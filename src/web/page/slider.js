// Moves one joint live, and saves where it stands as one of its positions. One jog is under way at a time, and the
// next goes to wherever the slider is by then.

import { action, agrees } from "./actions.js";
import { get, post } from "./api.js";
import { afterSaving, config, onConfig, saveConfig } from "./config.js";
import { button, checkbox, choice, enable, setOptions } from "./controls.js";
import { box, el, pause, sentence, setText, settle } from "./dom.js";
import { draft } from "./drafts.js";
import { canJog } from "./jog.js";
import { link, onConnect, watch } from "./link.js";
import { told } from "./messages.js";
import { unlessStopped } from "./stop.js";
import { setWords, spaced } from "./words.js";

const POLL_MS = 40;
/** One tap moves a joint by about half a degree. */
const NUDGE = { us: 5, deg: 0.5 };
const HOW = "slide the joint to where a position should be, and say which it is.";
const BEYOND =
  "its travel is only a guess, but beyond it the servo may press on an end stop, and strip its gears or overheat. Go in small steps, and back off if it hums.";

const chosen = draft("tuned-joint.1", { joint: "" });
const joints = choice("tune-joint", "Joint");
const slider = el("input", { id: "tune-slider", type: "range", ariaLabel: "Where the joint stands" });
const reading = el("output", { id: "tune-reading", ariaLive: "off" });
const beyond = el("input", { id: "tune-beyond" });
const beyondLabel = checkbox(beyond, "Beyond its travel");
const positions = el("ul", { id: "tune-positions" });
const note = el("p", { id: "tune-note", className: "note", role: "status" });

/** The jog that is to follow the one under way. @type {object | null} */
let wanted = null;
let [isMoving, isHeld, isSaving, hasSaved] = [false, false, false, false];
/** The status that the last jog ended with, until the events have caught up with it. @type {Status | null} */
let arrived = null;

const ranges = () => link.robot?.tuning[joints.value];
const isServo = () => Boolean(ranges()?.widest_us);
/** In the slider's unit. @param {Status} status */
const placeIn = (status) => (isServo() ? status.pulses_us : status.joints)[joints.value] ?? 0;
/** The status may still tell of a jog that has just ended. @param {Status | null} status */
const mayMove = (status) => status && (canJog(status) || (status.state === "busy" && !status.run && !status.loop));

/** @param {number} at */
function reach(at) {
  const { travel_deg, travel_us, widest_us } = ranges() ?? {};
  // A joint that has no end gets half a turn each way. At either end, the scale stays as it is.
  const turns = 360 * Math.round(at / 361);
  if (!widest_us) return travel_deg ?? [turns - 180, turns + 180];
  // Its ends are rounded, and may lie just outside.
  return travel_us && !beyond.checked ? [Math.min(...travel_us) + 1, Math.max(...travel_us) - 1] : widest_us;
}

function draw() {
  const status = link.status && (arrived ?? link.status);
  slider.disabled = !mayMove(status);
  nudges.forEach((nudge) => enable(nudge, !slider.disabled));
  const isStill = status && canJog(status) && !isMoving && !isSaving;
  for (const one of positions.querySelectorAll("button")) enable(one, one.matches(".go") ? !slider.disabled : isStill);
  setWords(note, hasSaved || config.now?.in_force === false ? afterSaving() : HOW);
  const degrees = status?.joints[joints.value];
  if (!status || degrees === undefined) return setText(reading, "–");
  setText(reading, `${degrees.toFixed(1)}°${isServo() ? ` · ${status.pulses_us[joints.value]} µs` : ""}`);
  if (isHeld || isMoving) return;
  const [min, max] = reach(placeIn(status));
  Object.assign(slider, { min, max, step: isServo() ? 1 : NUDGE.deg, value: placeIn(status) });
}

/** @param {number} place */
async function moveTo(place) {
  wanted = { joint: joints.value, [isServo() ? "to_us" : "to_deg"]: place, beyond: beyond.checked };
  hasSaved = false;
  if (isMoving) return;
  isMoving = true;
  draw();
  const check = unlessStopped();
  try {
    while (wanted) {
      check();
      const jog = wanted;
      wanted = null;
      await post("jog", jog);
      while ((arrived = await get("status")).state === "busy") await pause(POLL_MS);
    }
  } finally {
    [wanted, isMoving] = [null, false];
    draw();
  }
}

slider.addEventListener(
  "input",
  told(() => moveTo(slider.valueAsNumber)),
);
slider.addEventListener("pointerdown", () => (isHeld = true));
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => isHeld && ((isHeld = false), draw()));

const nudges = [-1, 1].map((sign) => {
  function nudge() {
    slider.valueAsNumber += sign * (isServo() ? NUDGE.us : NUDGE.deg);
    return moveTo(slider.valueAsNumber);
  }
  const ariaLabel = `A little ${sign < 0 ? "less" : "more"}`;
  return button(sign < 0 ? "−" : "+", nudge, {
    id: sign < 0 ? "tune-less" : "tune-more",
    className: "snug",
    ariaLabel,
  });
});

beyond.addEventListener("click", async (event) => {
  if (!beyond.checked) return draw();
  event.preventDefault();
  beyond.checked = await agrees(BEYOND, "Allow it");
  draw();
});

/** @param {string} name */
async function save(name) {
  isSaving = true;
  settle(positions);
  try {
    await saveConfig({ joint: joints.value, name }, "config/position");
    hasSaved = true;
  } finally {
    isSaving = false;
    draw();
  }
}

/** A position as it is on file, which may be ahead of the robot. @param {JointRanges["positions"][0]} position */
function savedPlace({ name, deg, us }) {
  const { motors, joints: moving } = config.now?.values ?? {};
  const saved = us === null ? moving?.[joints.value]?.positions_deg : motors?.[joints.value]?.positions_us;
  return Number(saved?.[name] ?? us ?? deg);
}

let listed = "";

function listPositions() {
  const all = (ranges()?.positions ?? []).map((position) => ({ name: position.name, place: savedPlace(position) }));
  beyondLabel.classList.toggle("absent", !isServo());
  if (listed === JSON.stringify([joints.value, all])) return draw();
  listed = JSON.stringify([joints.value, all]);
  const rows = all.map(({ name, place }) =>
    el(
      "li",
      { className: "bar" },
      button(`Go to ${place}${isServo() ? " µs" : "°"}`, () => moveTo(place), { className: "go", value: name }),
      button(`This is ${spaced(name)}`, () => save(name), { className: "this", value: name }),
    ),
  );
  const none = el("li", { className: "quiet" }, "This joint has no positions to tune.");
  positions.replaceChildren(...(rows.length ? rows : [none]));
  draw();
}

joints.addEventListener("input", () => {
  chosen.set({ joint: joints.value });
  [beyond.checked, hasSaved] = [false, false];
  listPositions();
});

onConnect((robot) => {
  const before = joints.value;
  setOptions(
    joints,
    robot.joints.map((name) => [name, sentence(spaced(name))]),
  );
  if (robot.joints.includes(chosen.now.joint)) joints.value = chosen.now.joint;
  if (joints.value !== before || !isServo()) beyond.checked = false;
  listPositions();
});
onConfig(listPositions);
watch((status) => {
  if (status?.state !== "busy" || status.run) arrived = null;
  draw();
});

const reset = action(
  "Reset",
  () => post("reset"),
  { id: "tune-reset", className: "snug" },
  ({ state }) => ["stopped", "fault"].includes(state),
);

export const sliderPanel = box(
  "column joint-tuner",
  box("bar", joints, beyondLabel),
  reading,
  box("bar", nudges[0], slider, nudges[1]),
  positions,
  box("bar", note, reset),
);
