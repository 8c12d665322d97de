// The wizard's first step: the robot is chosen from its drawing.

import { review } from "./actions.js";
import { get, post } from "./api.js";
import { config, onConfig } from "./config.js";
import { button, enable } from "./controls.js";
import { course } from "./course.js";
import { box, el, settle } from "./dom.js";
import { PRESET_ORDER, drawing, namesOf } from "./drawings.js";
import { told } from "./messages.js";
import { setWords } from "./words.js";

/** The most that the daemon takes. */
const MOST_BYTES = 64 * 1024;
const WITH_SETTINGS = ["cubotino", "cubotino-micro"];

const cards = el("div", { id: "presets", role: "group", ariaLabel: "Robots" });
const note = el("p", { id: "preset-note", className: "note", role: "status" });
const file = el("input", { id: "cubotino-file", type: "file", accept: ".txt,.json,text/plain", hidden: true });
const upload = button("CUBOTino file…", () => file.click(), { id: "cubotino-upload", className: "snug" });

/** @param {string} preset */
function choose(preset) {
  if (preset !== course.now.preset) course.set({ preset, upload: null, picks: {} });
  draw();
}

/**
 * @param {string} preset
 * @param {string} drawn
 * @param {{ title: string, detail: string }} names
 */
function card(preset, drawn, { title, detail }) {
  const element = button("", () => choose(preset), { id: `preset-${preset || "kept"}`, value: preset });
  element.append(drawing(drawn), el("b", {}, title), el("small", {}, detail));
  return element;
}

function advice() {
  const { preset, upload } = course.now;
  if (upload) return `the positions and times of ${upload.name} will be taken over`;
  if (WITH_SETTINGS.includes(preset)) return "tuned it before? Upload its file `…servo_settings.txt`";
  if (preset) return config.now?.text ? "this will replace your config" : "you can change every setting later";
  return config.now?.text ? "your config stays as it is" : "choose the one that is most like yours";
}

function draw() {
  for (const one of cards.querySelectorAll("button")) one.ariaPressed = String(one.value === course.now.preset);
  enable(upload, WITH_SETTINGS.includes(course.now.preset));
  setWords(note, advice());
  review();
}
onConfig(draw);

async function takeFile() {
  const [chosen, { preset }] = [file.files?.[0], course.now];
  if (!chosen) return;
  const text = chosen.size <= MOST_BYTES && (await chosen.text());
  // The same file may be chosen again, once it is mended.
  file.value = "";
  if (text === false) throw new Error(`${chosen.name} is too large to be a CUBOTino's servo settings`);
  await post("config/check", { preset, cubotino: text });
  if (preset === course.now.preset) course.set({ upload: { name: chosen.name, text } });
  draw();
}
file.addEventListener("change", told(takeFile));

let drawn = "";

async function enter() {
  /** @type {[Choices, ConfigFile]} */
  const [{ presets }, { text, values }] = await Promise.all([get("setup"), get("config")]);
  const place = (/** @type {string} */ name) => PRESET_ORDER.indexOf(name) + 1 || PRESET_ORDER.length + 1;
  const sorted = presets.toSorted((one, other) => place(one.name) - place(other.name));
  const own = text === null ? "" : String(values?.robot?.mechanism ?? "turntable");
  if (drawn !== `${own}.`) {
    drawn = `${own}.`;
    cards.replaceChildren(
      ...(own ? [card("", own, { title: "My robot", detail: "Keep its config" })] : []),
      ...sorted.map(({ name, mechanism }) => card(name, PRESET_ORDER.includes(name) ? name : mechanism, namesOf(name))),
    );
    settle(cards);
  }
  draw();
}

/** @type {WizardStep} */
export const galleryStep = {
  name: "Robot",
  heading: "Which robot have you built?",
  element: box("gallery", cards, box("bar", note, upload, file)),
  enter,
  onward: () => (course.now.preset || config.now?.text ? "Next" : null),
};
