// Moves any joint by a few degrees, or makes one step at its true speed.

import { post } from "../../../core/api.js";
import { box, h } from "../../../core/dom.js";
import { canJog, moveInTurn } from "../../../core/motion.js";
import { redraw, store } from "../../../core/store.js";
import { list, nameOf, number, t } from "../../../core/words.js";
import { button, choice, fold } from "../../../widgets/controls.js";

const JOGS_DEG = [-10, -1, 1, 10];

/** The step that is chosen, with its label, so that the choice lapses when its word comes to mean another step. */
let chosenStep = "";

/** @param {string} joint */
function jointRow(joint) {
  const jogs = JOGS_DEG.map((by_deg) => {
    const label = `${by_deg > 0 ? "+" : "−"}${Math.abs(by_deg)}°`;
    const own = { enabled: canJog(), repeats: true, "aria-label": `${nameOf("joint", joint)} ${label}` };
    return button(`jog-${joint}${by_deg}`, label, () => moveInTurn(() => post("jog", { joint, by_deg })), own);
  });
  const angle = h("small", { id: `angle-${joint}`, class: "quiet" }, `${number(store.status?.joints[joint] ?? 0, 1)}°`);
  return box("jog", h("span", {}, nameOf("joint", joint), angle), jogs);
}

/** The daemon makes the first step that has the name or the turn asked for, so some can be had by neither. */
function stepOptions() {
  const possible = store.status?.steps ?? [];
  return possible.flatMap((step) => {
    const reaches = (/** @type {string} */ word) =>
      possible.find(({ name, turn }) => word === name || word === turn) === step;
    const word = [step.turn, step.name].find((word) => word && reaches(word));
    const way = step.turn.includes("'") ? " ↺" : step.turn && !step.turn.includes("2") ? " ↻" : "";
    const label = `${nameOf("step", step.name)}${step.name === "flip" ? "" : way}: ${list(step.joints.map((joint) => nameOf("joint", joint)))}`;
    return word ? [[JSON.stringify([word, step.name, step.joints]), label]] : [];
  });
}

export function jogControls() {
  return fold("jogging", t("jog.title"), () => {
    const options = stepOptions();
    const step = options.find(([value]) => value === chosenStep)?.[0] ?? "";
    function choose(/** @type {string} */ value) {
      chosenStep = value;
      redraw();
    }
    // The steps change with every step, so they are a list to choose from: buttons would change under the finger.
    const steps = choice(
      "jog-step",
      t("jog.step"),
      [["", t(options.length ? "jog.choose" : "jog.no-step")], ...options],
      step,
      choose,
    );
    const make = () => post("jog", { step: JSON.parse(step)[0], speed_percent: 100 });
    return [
      box("bar", steps, button("make-step", t("jog.try"), make, { enabled: step && canJog() })),
      store.robot?.joints.map(jointRow),
    ];
  });
}
