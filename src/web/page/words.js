// Puts the daemon's messages and names into the page's words. The daemon also speaks to a terminal.

import { el, sentence } from "./dom.js";

/** Advice about the command line, and what stands for it here. @type {[RegExp, string][]} */
const REWORDINGS = [
  [/^not while the state is \w+: /, "not now: "],
  [/reset \(a long press[^)]*\)|run `cubebot reset`/g, "press Reset"],
  [/calibrate on the page or with `cubebot calibrate`|run `cubebot calibrate`/g, "press Learn under Set-up"],
  [/`picture\.rotation` in the calibration(, or `--turns`,)?/g, "Rotation under Set-up,"],
  [/`picture\.mirror` in the calibration(, the order of the faces)?/g, "Mirrored under Set-up"],
  [/give the cube on the page, with `--cube`.*/, "enter your cube first"],
  [/, and `cubebot apply` gives the cube that they make/, ", which go under Moves"],
  [/`cubebot history` lists/, "History lists"],
  [/ or `?--[a-z-]+`?(?=$|[,.;])/g, ""],
  [/; [^;]*(with|add) `?--layout[^;]*/g, "; paint the cube instead"],
];

/** @type {Record<string, string>} */
export const METHODS = {
  kociemba: "Fastest",
  thistlethwaite: "Thistlethwaite",
  cfop: "CFOP",
  beginner: "Beginner's",
};

/** @type {Record<string, string>} */
const STAGES = {
  corners: "Bottom corners",
  "second-layer": "Middle layer",
  "last-layer-cross": "Top cross",
  "last-layer-edges": "Top edges",
  "corner-positions": "Place corners",
  "corner-twists": "Twist corners",
  f2l: "Two layers (F2L)",
  oll: "Top colour (OLL)",
  pll: "Top in order (PLL)",
  "edge-orientation": "Flip edges",
  "corner-orientation": "Twist corners",
  "half-turn-reduction": "Sort pieces",
};

/** A name from a config or a table, such as up_jaw or six-spots. @param {string} name */
export const spaced = (name) => name.replace(/[_-]/g, " ");
/** @param {string} name */
export const stageName = (name) => STAGES[name] ?? sentence(spaced(name));

/** What a run was to do, with its method or its pattern. @param {RunSummary} run */
export function runName({ job, method, pattern }) {
  const how = method ? (METHODS[method] ?? method) : pattern && spaced(pattern);
  return sentence(how ? `${job} · ${how}` : job);
}

/**
 * A message as text and code.
 * @param {string} message
 */
export function inWords(message) {
  const text = REWORDINGS.reduce((text, [advice, ours]) => text.replace(advice, ours), message);
  return sentence(text)
    .split(/`([^`]*)`/)
    .map((part, at) => (at % 2 ? el("code", {}, part) : part));
}

/** @type {WeakMap<HTMLElement, string>} */
const shown = new WeakMap();

/**
 * Shows a message only if it differs, so that screen readers do not repeat it.
 * @param {HTMLElement} element
 * @param {string} message
 */
export function setWords(element, message) {
  if (shown.get(element) !== message) element.replaceChildren(...inWords(message));
  shown.set(element, message);
}
