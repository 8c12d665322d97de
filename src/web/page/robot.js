// The robot view: its config, what the doctor finds, and its computer.

import { action, agrees } from "./actions.js";
import { post } from "./api.js";
import { loadConfig } from "./config.js";
import { tabs } from "./controls.js";
import { REBOOTING, createDoctor } from "./doctor.js";
import { box, el } from "./dom.js";
import { link, onConnect } from "./link.js";
import { report } from "./messages.js";
import { sourcePanel } from "./source.js";
import { setWords } from "./words.js";

const ADVICE = "power off here before you pull the plug, so that the memory card comes to no harm.";
const OFF = "the computer is shutting down. Pull the plug when its green light has stopped blinking.";

const note = el("p", { id: "power-note", className: "note", role: "status" });
setWords(note, ADVICE);
onConnect(() => setWords(note, ADVICE));

/**
 * @param {string} name
 * @param {string} label
 * @param {string} question
 * @param {string} then
 */
function powerButton(name, label, question, then) {
  async function ask() {
    if (!(await agrees(question, label))) return;
    await post("system", { action: name });
    setWords(note, then);
  }
  return action(label, ask, { id: name }, ({ state }) => state !== "busy");
}

const power = box(
  "column",
  note,
  box(
    "bar",
    powerButton("reboot", "Reboot", "restart the robot's computer?", REBOOTING),
    powerButton("poweroff", "Power off", "switch the robot's computer off? This page cannot switch it on again.", OFF),
  ),
);
const wizard = box(
  "bar",
  el("p", { className: "quiet" }, "Choose the robot and its parts, and check them."),
  el("a", { id: "open-wizard", className: "button snug", href: "#wizard" }, "Set-up wizard"),
);
const panels = tabs("robot-tabs", { Config: sourcePanel, Doctor: createDoctor("robot-doctor"), Power: power });

/** @type {View} */
export const robotView = {
  name: "robot",
  title: "Robot",
  forOwner: true,
  screens: [box("screen robot", panels, wizard)],
  show(visible) {
    if (visible && link.status) loadConfig().catch(report);
  },
};
