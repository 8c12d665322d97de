// Handles that are moved over a picture.

import { ARROWS } from "./controls.js";

const PX_PER_KEY = 2;

/**
 * Lets `handle` be moved over a picture, by pointer or by arrow keys. Places are in the picture's pixels.
 * @param {HTMLElement} handle
 * @param {HTMLElement} frame What shows the picture.
 * @param {{ size: () => Point, place: () => Point }} now
 * @param {(to: Point) => void} onMove
 */
export function draggable(handle, frame, now, onMove) {
  /** @param {(axis: number) => number} wanted */
  const move = (wanted) => {
    const [x, y] = now.size().map((length, axis) => Math.round(Math.max(0, Math.min(length - 1, wanted(axis)))));
    onMove([x, y]);
  };
  handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
  handle.addEventListener("pointermove", (event) => {
    const box = frame.getBoundingClientRect();
    const shares = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    if (handle.hasPointerCapture(event.pointerId)) move((axis) => now.size()[axis] * shares[axis]);
  });
  handle.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    move((axis) => now.place()[axis] + PX_PER_KEY * ARROWS[event.key][axis]);
  });
}
