// A case as cubers draw it: the top face with the rows around it, or the cube from a corner.

import { h } from "../../core/dom.js";
import { t } from "../../core/words.js";
import { hex } from "../../widgets/cube/colours.js";

/** @typedef {{ sticker: number, origin: number[], right: number[], down: number[] }} Tile */

const NINE = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const SLANT = 0.866;

/**
 * @param {number} first The face's first sticker.
 * @param {number[]} origin
 * @param {number[]} right
 * @param {number[]} down
 * @returns {Tile[]}
 */
function face(first, origin, right, down) {
  const place = (/** @type {number} */ cell) =>
    origin.map((value, axis) => value + (cell % 3) * right[axis] + Math.floor(cell / 3) * down[axis]);
  return NINE.map((cell) => ({ sticker: first + cell, origin: place(cell), right, down }));
}

const VIEWS = {
  top: {
    box: "-0.6 -0.6 4.2 4.2",
    tiles: [
      face(0, [0, 0], [1, 0], [0, 1]),
      face(9, [3, 3], [0, -1], [0.45, 0]).slice(0, 3),
      face(18, [0, 3], [1, 0], [0, 0.45]).slice(0, 3),
      face(36, [0, 0], [0, 1], [-0.45, 0]).slice(0, 3),
      face(45, [3, 0], [-1, 0], [0, -0.45]).slice(0, 3),
    ].flat(),
  },
  corner: {
    box: "-3.2 -3.2 6.4 6.4",
    tiles: [
      face(0, [0, -3], [SLANT, 0.5], [-SLANT, 0.5]),
      face(9, [0, 0], [SLANT, -0.5], [0, 1]),
      face(18, [-3 * SLANT, -1.5], [SLANT, 0.5], [0, 1]),
    ].flat(),
  },
};

/**
 * @param {Tile} tile
 * @param {Look} look
 */
function drawTile({ origin, right, down }, look) {
  /** @type {(u: number, v: number) => number[]} */
  const at = (u, v) => origin.map((value, axis) => value + u * right[axis] + v * down[axis]);
  const [x, y] = at(0.5, 0.5);
  return [
    h("polygon", {
      points: [at(0, 0), at(1, 0), at(1, 1), at(0, 1)].join(" "),
      fill: look.rgb ? hex(look.rgb) : "#4a4f59",
    }),
    h("text", { x, y: y + 0.15 }, look.name && t(`initial.${look.name}`)),
  ];
}

/** @param {Point} arrow From one sticker of the top face to another. */
function drawArrow(arrow) {
  const [from, to] = arrow.map((cell) => [(cell % 3) + 0.5, Math.floor(cell / 3) + 0.5]);
  const heading = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const barbs = [-0.45, 0.45].map((turn) => [
    to[0] - 0.35 * Math.cos(heading + turn),
    to[1] - 0.35 * Math.sin(heading + turn),
  ]);
  return h("path", { d: `M${from}L${to}M${barbs[0]}L${to}L${barbs[1]}` });
}

/**
 * @param {Api.Diagram} diagram
 * @param {Look[]} looks
 */
export function drawDiagram({ view, arrows }, looks) {
  const { box, tiles } = VIEWS[view];
  const drawn = tiles.flatMap((tile) => drawTile(tile, looks[tile.sticker]));
  const attributes = { id: "diagram", viewBox: box, role: "img", "aria-label": t("tutor.diagram") };
  return h("svg", attributes, ...drawn, ...(view === "top" ? arrows.map(drawArrow) : []));
}
