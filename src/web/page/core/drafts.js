// What a person has typed, painted or chosen, and not yet given to the robot. It outlasts a reload.

import { redraw } from "./store.js";

/** Changes that come in a burst, as in a drag, are written once. */
const WRITE_MS = 250;

/** @type {Map<string, object>} */
const unwritten = new Map();

function write() {
  for (const [key, value] of unwritten) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // With storage full or forbidden, a draft lasts as long as the page.
    }
  }
  unwritten.clear();
}
addEventListener("pagehide", write);
document.addEventListener("visibilitychange", write);

/** @param {string} key */
function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "{}");
  } catch {
    return {};
  }
}

/**
 * @template {object} T
 * @param {string} name It ends in a number, which changes when the draft's form does.
 * @param {T} initial
 * @returns {Draft<T>}
 */
export function draft(name, initial) {
  const key = `cubebot.${name}`;
  let now = { ...initial, ...read(key) };
  // Another tab's change is taken over, so that neither tab writes an old value back.
  addEventListener("storage", (event) => {
    if (event.key !== key || unwritten.has(key)) return;
    now = { ...initial, ...read(key) };
    redraw();
  });
  return {
    get now() {
      return now;
    },
    set(changes) {
      if (!unwritten.size) setTimeout(write, WRITE_MS);
      now = { ...now, ...changes };
      unwritten.set(key, now);
      redraw();
    },
  };
}
