// Moves as they are written, and in plain words.

import { t } from "../../core/words.js";
import { FACES } from "./colours.js";
import { FOLLOWS } from "./geometry.js";
import { sideName } from "./stickers.js";

const SUFFIXES = ["", "", "2", "'"];
const WAYS = /** @type {const} */ (["clockwise", "half", "anticlockwise"]);

/** @param {string | null} moves */
export const split = (moves) => (moves ?? "").split(" ").filter(Boolean);
/** Clockwise: 1, 2 or 3. @param {string} move */
export const quarters = (move) => (move.includes("2") ? 2 : move.includes("'") ? 3 : 1);
/** @param {string} move */
export const inverse = (move) => move[0] + SUFFIXES[4 - quarters(move)];
/** @param {string} move */
export const isRotation = (move) => "xyz".includes(move[0]);

/**
 * `moves` and then `move`, which merges with the last if it turns the same layer.
 * @param {string[]} moves
 * @param {string} move
 */
export function followedBy(moves, move) {
  const last = moves[moves.length - 1];
  if (last?.[0] !== move[0]) return [...moves, move];
  const sum = (quarters(last) + quarters(move)) % 4;
  return [...moves.slice(0, -1), ...(sum ? [move[0] + SUFFIXES[sum]] : [])];
}

/** @param {string} move */
export function meaningOf(move) {
  const layer = move[0];
  const side = sideName(FACES.indexOf(FOLLOWS[layer] ?? layer.toUpperCase()));
  const what = isRotation(move) ? "cube" : FOLLOWS[layer] ? "slice" : FACES.includes(layer) ? "face" : "wide";
  return t(`move.${what}`, { side, way: t(`way.${WAYS[quarters(move) - 1]}`) });
}
