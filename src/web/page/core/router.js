// The address says where on the page one is, such as `#setup/camera`. So Back, a reload and a link all work.

import { redraw } from "./store.js";

export const place = () => location.hash.slice(1).split("/");

/** @param {string} to */
export function go(to) {
  location.hash = to;
  redraw();
}

/** Goes there, and leaves nothing for Back to return to. @param {string} to */
export function redirect(to) {
  history.replaceState(null, "", `#${to}`);
  redraw();
}

addEventListener("hashchange", redraw);
