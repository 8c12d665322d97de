// Moves as they are written, and in plain words.

const SUFFIXES = ["", "", "2", "'"];
/** @type {Record<string, string>} */
const SIDES = { U: "top", R: "right", F: "front", D: "bottom", L: "left", B: "back" };
/** The face whose turn a slice or the whole cube follows. @type {Record<string, string>} */
const FOLLOWS = { M: "L", E: "D", S: "F", x: "R", y: "U", z: "F" };
/** @type {Record<string, string>} */
const SLICES = {
  M: "the slice between left and right",
  E: "the slice between top and bottom",
  S: "the slice behind the front",
};

/** @param {string} moves */
export const split = (moves) => moves.split(" ").filter(Boolean);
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
  const last = moves.at(-1);
  if (last?.[0] !== move[0]) return [...moves, move];
  const sum = (quarters(last) + quarters(move)) % 4;
  return [...moves.slice(0, -1), ...(sum ? [move[0] + SUFFIXES[sum]] : [])];
}

/** @param {string} move */
export function meaningOf(move) {
  const layer = move[0];
  const side = SIDES[FOLLOWS[layer] ?? layer.toUpperCase()];
  const what = isRotation(move)
    ? "the whole cube"
    : (SLICES[layer] ?? (SIDES[layer] ? `the ${side} face` : `the two ${side} layers`));
  const how = ["clockwise", "half round", "anticlockwise"][quarters(move) - 1];
  const seen = FOLLOWS[layer] ? `, seen from the ${side}` : quarters(move) === 2 ? "" : ", as you face it";
  return `turn ${what} ${how}${seen}`;
}
