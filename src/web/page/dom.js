// Builds elements. Text only ever goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string)} children
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {string} className
 * @param {...(Node | string)} children
 */
export const box = (className, ...children) => el("div", { className }, ...children);

/** One of the frame's own parts. @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Sets an element's text only if it differs, so that screen readers do not repeat it.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** As long as systems usually allow between the two halves of a double click. */
export const DOUBLE_TAP_MS = 500;

/** @type {WeakMap<HTMLElement, number>} */
const settling = new WeakMap();

/**
 * Lets no tap reach an element for a moment: its controls are new in their places, so the tap was meant for others.
 * @param {HTMLElement} element
 */
export function settle(element) {
  element.classList.add("settling");
  clearTimeout(settling.get(element));
  settling.set(
    element,
    setTimeout(() => element.classList.remove("settling"), DOUBLE_TAP_MS),
  );
}

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @param {number} ms */
export const seconds = (ms) => (ms / 1000).toFixed(1);
/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
