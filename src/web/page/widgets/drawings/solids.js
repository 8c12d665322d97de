// Simple solids, seen from a corner. x runs to the lower right, y to the lower left, and z upwards. What is drawn
// later lies in front.

import { h } from "../../core/dom.js";

/** @typedef {number[]} Place */

/** How dark the top, the left and the right of a solid are. */
const SHADES = [0, 0.18, 0.38];
/** @type {Record<string, string>} */
const STICKERS = { w: "#f4f4f4", r: "#e5393f", g: "#22b35c", y: "#ffd52e", o: "#ff8a1f", b: "#2f74e8" };
const SCRAMBLED = ["wrwgwwbwy", "goggggyrw", "rbryrrorb"];

/** @param {number[]} place */
const flat = ([x, y, z]) => [(x - y) * 0.866, (x + y) / 2 - z];
/** @param {number[][]} places */
const points = (places) => places.map(flat).join(" ");

/**
 * The point of one of a block's three sides that lies so far along its two edges.
 * @type {((from: Place, to: Place, u: number, v: number) => number[])[]}
 */
const SIDES = [
  ([x, y], [X, Y, Z], u, v) => [x + u * (X - x), y + v * (Y - y), Z],
  ([x, , z], [X, Y, Z], u, v) => [x + u * (X - x), Y, z + v * (Z - z)],
  ([, y, z], [X, Y, Z], u, v) => [X, y + u * (Y - y), z + v * (Z - z)],
];

/**
 * A square part of a side.
 * @param {(u: number, v: number) => number[]} at
 * @param {string} colour
 * @param {number} shade
 */
function patch(at, colour, shade, [u, v, size] = [0, 0, 1]) {
  const outline = points([at(u, v), at(u + size, v), at(u + size, v + size), at(u, v + size)]);
  return [h("polygon", { points: outline, fill: colour }), h("polygon", { points: outline, opacity: shade })];
}

/**
 * @param {Place} from
 * @param {Place} to
 * @param {string} colour
 */
export const block = (from, to, colour) =>
  SIDES.flatMap((side, number) => patch((u, v) => side(from, to, u, v), colour, SHADES[number]));

/** A scrambled cube, from -15 to 15 along each axis. */
export function cube() {
  const from = [-15, -15, -15];
  const to = [15, 15, 15];
  const stickers = SIDES.flatMap((side, number) =>
    [...SCRAMBLED[number]].flatMap((letter, cell) => {
      const colour = STICKERS[letter];
      const part = [0.04 + (cell % 3) * 0.32, 0.04 + Math.floor(cell / 3) * 0.32, 0.28];
      return patch((u, v) => side(from, to, u, v), colour, SHADES[number] / 3, [part[0], part[1], part[2]]);
    }),
  );
  return [...block(from, to, "#0b0c10"), ...stickers];
}

/**
 * An upright cylinder about the middle.
 * @param {number} radius
 * @param {Point} heights Its bottom and its top.
 * @param {string} fill
 */
export function disc(radius, [bottom, top], fill) {
  const rx = radius * 1.225;
  const ry = radius * 0.707;
  const d = `M${-rx} ${-top}V${-bottom}A${rx} ${ry} 0 0 0 ${rx} ${-bottom}V${-top}z`;
  return [h("path", { d, fill }), h("path", { d, opacity: 0.3 }), h("ellipse", { cy: -top, rx, ry, fill })];
}

/**
 * @param {Place[]} places
 * @param {string} stroke
 */
export const rod = (places, stroke, width = 4) => [
  h("polyline", { points: points(places), fill: "none", stroke, "stroke-width": width }),
];

/** A camera whose lens faces whoever looks at the drawing. @param {Place} place */
export function lens(place) {
  const [cx, cy] = flat(place);
  return [
    h("rect", { x: cx - 8, y: cy - 6, width: 16, height: 12, rx: 3, fill: "#d9dee8" }),
    h("circle", { cx, cy, r: 4.4, fill: "#14171d" }),
    h("circle", { cx, cy, r: 2, fill: "#5aa9ff" }),
  ];
}
