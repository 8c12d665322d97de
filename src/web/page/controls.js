// Buttons, lists and tabs. None of them changes its place or its size while it is on the screen.

import { DOUBLE_TAP_MS, box, el, pause, settle } from "./dom.js";
import { draft } from "./drafts.js";
import { watch } from "./link.js";
import { told } from "./messages.js";

/**
 * Unlike `disabled`, this leaves the keyboard's focus where it is.
 * @param {HTMLElement} control
 * @param {unknown} enabled
 */
export function enable(control, enabled) {
  if (control.ariaDisabled !== String(!enabled)) control.ariaDisabled = String(!enabled);
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Record<string, unknown>} properties
 */
export function button(label, action, properties = {}) {
  const element = el("button", { type: "button", ...properties }, label);
  const act = told(action);
  element.addEventListener("click", () => element.ariaDisabled === "true" || act());
  return element;
}

/** @param {Status} status */
const isIdle = (status) => status.state === "idle";

/**
 * A button that sets the robot going. It works only while the robot is in reach and `when` holds, and a double
 * click counts once.
 * @param {string} label
 * @param {() => unknown} action
 * @param {Record<string, unknown>} properties
 * @param {(status: Status) => unknown} when
 */
export function command(label, action, properties = {}, when = isIdle) {
  let pending = false;
  async function once() {
    if (pending) return;
    pending = true;
    settle(element);
    const rested = pause(DOUBLE_TAP_MS - 50);
    try {
      await action();
    } finally {
      rested.then(() => (pending = false));
    }
  }
  const element = button(label, once, { ariaDisabled: "true", ...properties });
  // A key that is held down would start one run after another.
  element.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  watch((status) => enable(element, status && when(status)));
  return element;
}

/**
 * Gives a list these options, unless it has them. The choice stays if it can.
 * @param {HTMLSelectElement} list
 * @param {string[][]} options Each one's value and label.
 */
export function setOptions(list, options) {
  const [chosen, present] = [list.value, [...list.options].map(({ value, text }) => [value, text])];
  if (JSON.stringify(present) === JSON.stringify(options)) return list;
  list.replaceChildren(...options.map(([value, label]) => new Option(label, value, false, value === chosen)));
  return list;
}

/**
 * @param {string} id
 * @param {string} ariaLabel
 * @param {string[][]} options Each one's value and label.
 */
export const choice = (id, ariaLabel, options = []) => setOptions(el("select", { id, ariaLabel }), options);

/**
 * @param {HTMLInputElement} input
 * @param {string} label
 */
export const checkbox = (input, label) =>
  el("label", { className: "check" }, Object.assign(input, { type: "checkbox" }), label);

/**
 * Panels that share one place on a phone, and all show on a wide screen.
 * @param {string} id
 * @param {Record<string, HTMLElement>} panels By their titles. A tab has the `for-` classes of its panel.
 */
export function tabs(id, panels) {
  const open = draft(`${id}.1`, { title: "" });
  const titles = Object.keys(panels);
  const buttons = titles.map((title) => {
    const className = [...panels[title].classList].filter((name) => name.startsWith("for-")).join(" ");
    return button(title, () => show(title), { className });
  });
  /** @param {string} title */
  function show(title) {
    open.set({ title });
    titles.forEach((other, at) => {
      buttons[at].ariaPressed = String(other === title);
      panels[other].classList.toggle("open", other === title);
    });
  }
  for (const [title, panel] of Object.entries(panels)) {
    Object.assign(panel, { role: "group", ariaLabel: title }).classList.add("panel");
  }
  show(titles.includes(open.now.title) ? open.now.title : titles[0]);
  const strip = box("tab-strip", ...buttons);
  // The tab that was open may not be there for this robot, or this user.
  function openOne() {
    const there = titles.filter((_, at) => buttons[at].checkVisibility());
    if (document.body.dataset.role && there.length && !there.includes(open.now.title)) show(there[0]);
  }
  const observer = new ResizeObserver(openOne);
  buttons.forEach((tab) => observer.observe(tab));
  return el("div", { id, className: "tabs" }, strip, box("panels", ...Object.values(panels)));
}

/**
 * Shows one of a view's screens in place of the others, and takes the focus along.
 * @param {HTMLElement} screen
 * @param {HTMLElement} focus
 */
export function showScreen(screen, focus = screen) {
  if (!screen.hidden) return;
  for (const other of screen.parentElement?.children ?? []) other.toggleAttribute("hidden", other !== screen);
  settle(screen);
  screen.tabIndex = -1;
  focus.focus({ preventScroll: true });
}

/** @type {Record<string, Point>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Makes a grid of buttons one stop for the Tab key. The arrow keys move within it.
 * @param {HTMLElement[]} cells Row by row.
 * @param {number} columns
 * @param {(by: Point) => unknown} leave Is told of a step over the edge; if it gives true, the focus wraps round.
 */
export function arrowKeys(cells, columns, leave = () => false) {
  const size = [columns, cells.length / columns];
  cells.forEach((cell, at) => {
    cell.tabIndex = at ? -1 : 0;
    cell.addEventListener("focus", () => cells.forEach((other) => (other.tabIndex = other === cell ? 0 : -1)));
    cell.addEventListener("keydown", (event) => {
      const by = ARROWS[event.key];
      if (!by) return;
      event.preventDefault();
      const to = [(at % columns) + by[0], Math.floor(at / columns) + by[1]];
      const [x, y] = to.map((value, axis) => (value + size[axis]) % size[axis]);
      if ((x === to[0] && y === to[1]) || leave(by)) cells[y * columns + x].focus();
    });
  });
}
