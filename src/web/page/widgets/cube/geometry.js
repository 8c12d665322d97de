// Where a cube's stickers and layers are, in the coordinates of CSS: x to the right, y down, and z towards the viewer.

import { FACES } from "./colours.js";

/** For each face in Kociemba's order: the turn that brings the front there, its normal, its right and its down. */
export const SIDES = [
  { turn: "rotateX(90deg)", normal: [0, -1, 0], right: [1, 0, 0], down: [0, 0, 1] },
  { turn: "rotateY(90deg)", normal: [1, 0, 0], right: [0, 0, -1], down: [0, 1, 0] },
  { turn: "", normal: [0, 0, 1], right: [1, 0, 0], down: [0, 1, 0] },
  { turn: "rotateX(-90deg)", normal: [0, 1, 0], right: [1, 0, 0], down: [0, 0, -1] },
  { turn: "rotateY(-90deg)", normal: [-1, 0, 0], right: [0, 0, 1], down: [0, 1, 0] },
  { turn: "rotateY(180deg)", normal: [0, 0, -1], right: [-1, 0, 0], down: [0, 1, 0] },
];

/** The face whose turn a slice or the whole cube follows. @type {Record<string, string>} */
export const FOLLOWS = { M: "L", E: "D", S: "F", x: "R", y: "U", z: "F" };

/** @type {(one: number[], other: number[]) => number} */
export const dot = (one, other) => one.reduce((sum, value, axis) => sum + value * other[axis], 0);

/** For each sticker, where its piece is. */
const PIECE_OF = SIDES.flatMap(({ normal, right, down }) =>
  Array.from({ length: 9 }, (_, cell) =>
    String(normal.map((out, axis) => out + ((cell % 3) - 1) * right[axis] + (Math.floor(cell / 3) - 1) * down[axis])),
  ),
);

/** The stickers of each piece. */
export const PIECES = [...new Set(PIECE_OF)].map((piece) =>
  PIECE_OF.flatMap((other, at) => (other === piece ? [at] : [])),
);

/**
 * The axis that a move turns about, how deep along it the turning pieces lie, and the angle.
 * @param {string} move
 */
export function layerOf(move) {
  const letter = move[0];
  const axis = SIDES[FACES.indexOf(FOLLOWS[letter] ?? letter.toUpperCase())].normal;
  const degrees = move.includes("2") ? 180 : move.includes("'") ? -90 : 90;
  if ("xyz".includes(letter)) return { axis, degrees, depths: [-1, 0, 1] };
  if ("MES".includes(letter)) return { axis, degrees, depths: [0] };
  return { axis, degrees, depths: FACES.includes(letter) ? [1] : [0, 1] };
}
