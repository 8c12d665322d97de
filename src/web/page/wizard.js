// The set-up wizard: from no config to a first solve. It opens by itself while there is no config.

import { action, review } from "./actions.js";
import { checksStep, isChecking } from "./checks.js";
import { onConfig } from "./config.js";
import { UNBEGUN, course } from "./course.js";
import { box, byId, el, setText, settle } from "./dom.js";
import { galleryStep } from "./gallery.js";
import { link, watch } from "./link.js";
import { aimStep, cubeStep, solveStep } from "./first-solve.js";
import { report } from "./messages.js";
import { partsStep } from "./parts.js";
import { stageBar } from "./stages.js";

const STEPS = [galleryStep, partsStep, aimStep, checksStep, cubeStep, solveStep];
const step = () => STEPS[course.now.step] ?? STEPS[0];

const bar = stageBar("wizard-steps");
const heading = el("h2", { id: "wizard-heading", tabIndex: -1 });
let visible = false;

async function enter() {
  if (visible && link.status) await step().enter?.();
}

function draw() {
  const names = STEPS.map(({ name }) => name);
  bar.draw(names, STEPS.indexOf(step()));
  setText(heading, step().heading);
  screen.dataset.step = step().name.toLowerCase();
  for (const { element } of STEPS) element.hidden = element !== step().element;
  enter().catch(report);
  review();
}

/** @param {number} to */
function go(to) {
  if (!STEPS[to]) {
    course.set(UNBEGUN);
    settle(byId("main"));
    return void (location.hash = to < 0 ? "#robot" : "#run");
  }
  course.set({ step: to });
  settle(screen);
  draw();
  heading.focus({ preventScroll: true });
}

async function goOn() {
  const from = course.now.step;
  if ((await step().leave?.()) !== false) go(from + 1);
}

function canGoOn() {
  const label = step().onward();
  setText(onward, label ?? "Next");
  onward.classList.toggle("primary", label !== "Skip");
  setText(back, course.now.step ? "Back" : "Leave");
  return label;
}

const back = action(
  "Back",
  () => go(course.now.step - 1),
  { id: "wizard-back" },
  () => !isChecking(),
);
const onward = action("Next", goOn, { id: "wizard-next", className: "primary" }, canGoOn);
const screen = el(
  "div",
  { id: "wizard", className: "screen" },
  bar.element,
  heading,
  box("wizard-step", ...STEPS.map(({ element }) => element)),
  box("bar wizard-foot", back, onward),
);

let wasOnline = false;
watch((status) => {
  const isBack = status && !wasOnline;
  wasOnline = Boolean(status);
  if (isBack) enter().catch(report);
  // Checks that another device, or a terminal, has begun can be answered here too.
  if (visible && status?.run?.job === "checks" && step() !== checksStep) go(STEPS.indexOf(checksStep));
});

let hasOpened = false;
onConfig(({ text }) => {
  // What a browser remembers may be of a robot that has since been installed anew.
  if (text === null && course.now.step > STEPS.indexOf(partsStep)) {
    course.set({ ...UNBEGUN, active: visible });
    draw();
  }
  const isDue = text === null ? location.hash !== "#robot" : course.now.active && !location.hash;
  if (isDue && !hasOpened) location.hash = "#wizard";
  hasOpened = true;
});

/** @type {View} */
export const wizardView = {
  name: "wizard",
  title: "Set-up wizard",
  forOwner: true,
  unlisted: true,
  screens: [screen],
  show(now) {
    visible = now;
    if (!now) return;
    course.set({ active: true, ...(link.status?.run?.job === "checks" && { step: STEPS.indexOf(checksStep) }) });
    draw();
  },
};
