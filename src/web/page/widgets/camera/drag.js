// Handles that are moved over a picture.

import { ARROWS } from "../controls.js";

const PX_PER_KEY = 2;

/**
 * The handlers that let an element be moved over the picture that is its parent, by pointer or by arrow keys. Places are
 * in the picture's pixels.
 * @param {Point} place
 * @param {Point} size
 * @param {(to: Point) => void} onMove
 */
export function draggable(place, size, onMove) {
  /** @param {(axis: number) => number} wanted */
  const move = (wanted) =>
    onMove(size.map((length, axis) => Math.round(Math.max(0, Math.min(length - 1, wanted(axis))))));
  return {
    onpointerdown: (/** @type {PointerEvent & { target: HTMLElement }} */ event) =>
      event.target.setPointerCapture(event.pointerId),
    onpointermove(/** @type {PointerEvent & { target: HTMLElement }} */ event) {
      const frame = event.target.parentElement?.getBoundingClientRect();
      if (!frame || !event.target.hasPointerCapture(event.pointerId)) return;
      const shares = [(event.clientX - frame.left) / frame.width, (event.clientY - frame.top) / frame.height];
      move((axis) => size[axis] * shares[axis]);
    },
    onkeydown(/** @type {KeyboardEvent} */ event) {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      move((axis) => place[axis] + PX_PER_KEY * ARROWS[event.key][axis]);
    },
  };
}
