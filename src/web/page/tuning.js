// The tuning view: each joint's positions, single steps at their true speed, and the runs that propose settings.

import { action } from "./actions.js";
import { post } from "./api.js";
import { choice, setOptions, tabs } from "./controls.js";
import { box, el } from "./dom.js";
import { createCameraViews } from "./camera-views.js";
import { canJog, stepOptions } from "./jog.js";
import { watch } from "./link.js";
import { measurePanel, tunePanel } from "./proposals.js";
import { sliderPanel } from "./slider.js";

const steps = choice("tune-steps", "Step");

watch((status) => {
  if (!status || status.state === "busy") return;
  const options = stepOptions(status.steps ?? []);
  setOptions(steps, [["", options.length ? "Choose a step" : "No step from here"], ...options]);
});

function tryStep() {
  if (!steps.value)
    throw new Error(steps.length > 1 ? "choose a step first" : "no step begins where the joints stand; press Reset");
  return post("jog", { step: JSON.parse(steps.value)[0], speed_percent: 100 });
}

const stepPanel = box(
  "column",
  box("bar", steps, action("Try it", tryStep, { id: "tune-step", className: "snug" }, canJog)),
  el("p", { className: "quiet" }, "One step at its true speed, with the positions that are in force."),
);
const panels = tabs("tuning-tabs", { Joints: sliderPanel, Steps: stepPanel, Times: measurePanel, Speed: tunePanel });

/** @type {View} */
export const tuningView = {
  name: "tuning",
  title: "Tuning",
  forOwner: true,
  screens: [box("screen tuning", createCameraViews("tuning"), panels)],
};
