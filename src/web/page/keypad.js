// The keys that turn the tutor's cube, on the screen and on the keyboard.

import { arrowKeys, button } from "./controls.js";
import { box, setText } from "./dom.js";
import { meaningOf } from "./notation.js";

const COMMON = [..."URFDLBxyz"];
const RARE = [..."urfdlbMES"];
const WAYS = ["", "'", "2"];

/** @param {(move: string) => unknown} turn */
export function createKeypad(turn) {
  /** @param {string[]} layers */
  function bank(layers) {
    const keys = WAYS.flatMap((way) =>
      layers.map((layer) => {
        const key = button(layer + way, () => turn(key.value), { value: layer + way, title: meaningOf(layer + way) });
        return key;
      }),
    );
    arrowKeys(keys, layers.length);
    return keys;
  }
  // A phone has room for one bank, so a spare column lends it whichever rare layer the hint needs.
  const [common, spare, rare] = [COMMON, ["r"], RARE].map(bank);
  const keys = [...common, ...spare, ...rare];
  return {
    element: box("keypad", box("keys", ...common), box("keys spare", ...spare), box("keys rare", ...rare)),
    /** @param {string | undefined} move */
    highlight(move) {
      if (move && RARE.includes(move[0])) {
        spare.forEach((key, row) => {
          setText(key, (key.value = move[0] + WAYS[row]));
          key.title = meaningOf(key.value);
        });
      }
      keys.forEach((key) => key.classList.toggle("next", key.value === move));
    },
  };
}

/**
 * The move that a key of the keyboard stands for, if any.
 * @param {KeyboardEvent} event
 */
export function moveOf({ key, code, altKey, shiftKey }) {
  // With Alt, some keyboards give another character; the key's place still tells the letter.
  const letter = (altKey ? code.replace("Key", "") : key).toUpperCase();
  const layer = altKey || "XYZ".includes(letter) ? letter.toLowerCase() : letter;
  return [...COMMON, ...RARE].includes(layer) ? layer + (shiftKey ? "'" : "") : null;
}
