// The calibration's six colours, and how well they can be told apart.

import { change, onChange, valueOf } from "./calibration.js";
import { USUAL, difference, hex, toRgb } from "./colours.js";
import { box, el } from "./dom.js";

const CLOSEST_PAIRS = 3;
const NAMES = Object.keys(USUAL);

const separation = el("ul", { id: "separation" });
const inputs = NAMES.map((name) => {
  const input = el("input", { type: "color" });
  input.addEventListener("input", () => change({ [`colours.${name}`]: hex(toRgb(input.value)) }));
  return input;
});

/** @param {{ name: string, rgb: Rgb }[]} known */
function closestRows(known) {
  const pairs = known.flatMap((one, at) =>
    known
      .slice(at + 1)
      .map((other) => ({ names: `${one.name} – ${other.name}`, apart: difference(one.rgb, other.rgb) })),
  );
  return pairs
    .sort((a, b) => a.apart - b.apart)
    .slice(0, CLOSEST_PAIRS)
    .map(({ names, apart }) => {
      const meter = el("meter", { max: 80, low: 12, high: 20, optimum: 80, value: apart, ariaLabel: names });
      return el("li", {}, el("span", {}, names), meter, apart.toFixed(0));
    });
}

onChange(() => {
  const known = NAMES.flatMap((name, at) => {
    const value = valueOf(`colours.${name}`);
    Object.assign(inputs[at], { value: hex(toRgb(value ?? USUAL[name])), className: value ? "" : "unset" });
    return value ? [{ name, rgb: toRgb(value) }] : [];
  });
  const rows = closestRows(known);
  separation.replaceChildren(
    ...(rows.length ? rows : [el("li", { className: "empty" }, "No colours are learned yet.")]),
  );
});

export const tints = box(
  "tints for-face",
  box("bar", ...NAMES.map((name, at) => el("label", { className: "colour" }, inputs[at], name))),
  el("p", { className: "quiet" }, "Closest colours (ΔE; above 20 is comfortable)"),
  separation,
);
