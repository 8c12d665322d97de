// The keys that turn the tutor's cube, on the screen and on the keyboard.

import { box, classes, h } from "../../core/dom.js";
import { button } from "../../widgets/controls.js";
import { meaningOf } from "../../widgets/cube/notation.js";

const LAYERS = [..."URFDLBxyzurfdlbMES"];
const FACES = LAYERS.slice(0, 6);
const WAYS = ["", "'", "2"];

/**
 * A column of keys for each layer that the hint needs, or for `all`. With no hint, those are the six faces.
 * @param {string[]} needed The moves of the whole hint.
 * @param {string | undefined} next
 * @param {boolean} all
 * @param {(move: string) => unknown} turn
 */
export function keypad(needed, next, all, turn) {
  const isNeeded = (/** @type {string} */ layer) => [...needed, next].some((move) => move?.[0] === layer);
  const layers = all ? LAYERS : next ? LAYERS.filter(isNeeded) : FACES;
  const key = (/** @type {string} */ move) =>
    button(`key-${move}`, move, () => turn(move), {
      class: classes(move === next && "next"),
      title: meaningOf(move),
      repeats: true,
    });
  return box(
    "keypad",
    layers.map((layer) =>
      h(
        "div",
        { key: layer },
        WAYS.map((way) => key(layer + way)),
      ),
    ),
  );
}

/**
 * The move that a key of the keyboard stands for, if any.
 * @param {KeyboardEvent} event
 */
export function moveOf({ key, code, altKey, shiftKey }) {
  // With Alt, some keyboards give another character; the key's place still tells the letter.
  const letter = (altKey ? code.replace("Key", "") : key).toUpperCase();
  const layer = altKey || "XYZ".includes(letter) ? letter.toLowerCase() : letter;
  return LAYERS.includes(layer) ? layer + (shiftKey ? "'" : "") : null;
}
