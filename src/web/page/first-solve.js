// The wizard's steps with a live picture: aiming, loading a cube, and the first solve.

import { action } from "./actions.js";
import { post } from "./api.js";
import { drawStages, verdictOn } from "./clock.js";
import { FIRST_SPEED_PERCENT, course } from "./course.js";
import { createDoctor } from "./doctor.js";
import { box, byId, el, seconds, setText } from "./dom.js";
import { createCameraViews } from "./camera-views.js";
import { canJog } from "./jog.js";
import { link, watch } from "./link.js";
import { stageBar } from "./stages.js";
import { setWords } from "./words.js";

/** @param {Status} status */
const isIdle = ({ state }) => state === "idle";
const isBlind = () => link.robot?.cameras.length === 0;
/** @type {(className: string, text: string) => HTMLElement} */
const advice = (className, text) => el("p", { className }, text);

/**
 * @param {string} step
 * @param {string} job
 */
async function startSlowly(step, job) {
  const { id } = await post(job, { speed_percent: FIRST_SPEED_PERCENT });
  course.set({ runs: { ...course.now.runs, [step]: id } });
}

/**
 * The run that a step has started, if it is the robot's latest.
 * @param {string} step
 */
function runOf(step) {
  const latest = link.status?.run ?? link.status?.last_run;
  return latest && latest.id === course.now.runs[step] ? latest : null;
}

/**
 * Tells how a step's run stands.
 * @param {string} step
 * @param {Record<string, string>} praise What to say when a job has gone well.
 */
function outcomeOf(step, praise) {
  const element = el("p", { id: `wizard-${step}-result`, className: "prompt", role: "status" });
  watch((status) => {
    const run = runOf(step);
    const waiting = status && !isIdle(status) ? (status.reason?.message ?? "") : "";
    setWords(element, !run ? waiting : run.outcome && !run.error ? praise[run.job] : verdictOn(status));
    Object.assign(element.dataset, {
      job: run?.job ?? "",
      stage: !run?.outcome ? "" : run.error ? "failed" : "passed",
    });
  });
  return element;
}

const aimNote = el("p", { className: "note" });
// Nothing moves before the stop has been tried.
const toView = action(
  "Reading position",
  () => post("jog", { view: true }),
  { id: "wizard-to-view", className: "snug for-face" },
  (status) => course.now.stopWorks && canJog(status) && !status.in_view,
);

/** @param {Status} status */
function howToAim({ in_view, reason }) {
  if (isBlind()) return "this robot has no camera to aim.";
  if (link.robot?.spots) return "put a cube in. Aim each camera at a corner, so that it sees three whole faces.";
  if (reason?.error === "jogged") return "aim at the cube until the grid lies on its face. Then press Reset.";
  if (in_view) return "put a cube in, and aim the camera until a grid lies on the face that it sees.";
  return course.now.stopWorks
    ? "the camera faces the cube only in the reading position."
    : "at rest this camera looks past the cube. Come back to aim it after the checks.";
}
watch((status) => status && setWords(aimNote, howToAim(status)));

/** @type {WizardStep} */
export const aimStep = {
  name: "Aim",
  heading: "Does it see, and is all well?",
  element: box(
    "halves aiming",
    createCameraViews("wizard-aim"),
    box("column", box("bar", aimNote, toView), createDoctor("wizard-doctor")),
  ),
  onward: () => "Next",
};

const loading = box(
  "column",
  advice("for-face", "Put in a scrambled cube, any way up. If it is still there from the checks, leave it."),
  advice(
    "for-spots",
    "First put in a solved cube, with white on top and green in front, and press Learn: the robot turns it to find each sticker. Then press Scramble.",
  ),
  advice(
    "for-none",
    "This robot has no camera, so you tell it the cube: painted, typed or photographed. That is done on Run, which then shows how to put it in.",
  ),
  box(
    "bar for-spots",
    action("Learn", () => startSlowly("cube", "calibrate"), { id: "wizard-learn", className: "primary" }, isIdle),
    action("Scramble", () => startSlowly("cube", "scramble"), { id: "wizard-scramble" }, isIdle),
  ),
  outcomeOf("cube", {
    calibrate: "it has found the stickers. Now press Scramble.",
    scramble: "the cube is scrambled.",
  }),
);

/** @type {WizardStep} */
export const cubeStep = {
  name: "Cube",
  heading: "Load a cube",
  element: box("halves", createCameraViews("wizard-cube"), loading),
  onward: () => (link.status?.run ? null : "Next"),
};

const timer = el("div", { id: "wizard-timer", role: "timer" });
const stages = stageBar("wizard-stages");
watch(() => {
  setText(timer, `${seconds(runOf("solve")?.ms ?? 0)} s`);
  drawStages(stages, runOf("solve"));
});

const solving = box(
  "column",
  advice("for-face for-spots", `It goes at ${FIRST_SPEED_PERCENT}% of its speed. Keep a finger near Stop.`),
  advice(
    "for-none",
    `Finish leads to Run, set to ${FIRST_SPEED_PERCENT}% speed. Press Enter your cube, and then Solve.`,
  ),
  box(
    "column for-face for-spots",
    timer,
    stages.element,
    outcomeOf("solve", { solve: "solved! Your robot works. Tuning makes it faster." }),
    action("Solve slowly", () => startSlowly("solve", "solve"), { id: "wizard-solve", className: "primary" }, isIdle),
  ),
);

/** @type {WizardStep} */
export const solveStep = {
  name: "Solve",
  heading: "The first solve",
  element: box("halves", createCameraViews("wizard-solve"), solving),
  onward: () => "Finish",
  async leave() {
    if (isBlind()) Object.assign(byId("speed"), { value: `${FIRST_SPEED_PERCENT}` });
  },
};
