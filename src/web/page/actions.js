// Buttons that depend on more than the robot's state, and the question that comes before a grave action.

import { button, enable } from "./controls.js";
import { box, byId, el, settle } from "./dom.js";
import { link, watch } from "./link.js";
import { setWords } from "./words.js";

/** @type {(() => void)[]} */
const reviews = [];

/** Has every `action` look at its condition again. */
export const review = () => reviews.forEach((one) => one());
watch(review);

/**
 * A button that works while the robot is in reach and `when` holds. It is shut until its work has ended, and a
 * double click counts once.
 * @param {string} label
 * @param {() => unknown} work
 * @param {Record<string, unknown>} properties
 * @param {(status: Status) => unknown} when
 */
export function action(label, work, properties = {}, when = () => true) {
  let pending = false;
  async function once() {
    pending = true;
    settle(element);
    review();
    try {
      await work();
    } finally {
      pending = false;
      review();
    }
  }
  const element = button(label, once, { ariaDisabled: "true", ...properties });
  element.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  reviews.push(() => enable(element, !pending && link.status && when(link.status)));
  return element;
}

/** @type {(agreed: boolean) => void} */
let answer = () => {};
const question = el("p", { id: "question" });
const no = button("Cancel", () => answer(false), { id: "cancel" });
const yes = button("", () => answer(true), { id: "agree", className: "primary" });
// A modal dialog would shut off the stop as well, so this covers the view alone.
const cover = el("div", { id: "asking", role: "alertdialog", hidden: true }, box("", question, box("bar", no, yes)));
cover.setAttribute("aria-labelledby", question.id);
document.body.append(cover);
addEventListener("hashchange", () => answer(false));

/**
 * Asks the user, and gives whether they agree.
 * @param {string} text
 * @param {string} label Of the button that agrees.
 * @returns {Promise<boolean>}
 */
export function agrees(text, label) {
  answer(false);
  const [main, before] = [byId("main"), document.activeElement];
  setWords(question, text);
  yes.textContent = label;
  [cover.hidden, main.inert] = [false, true];
  settle(cover);
  no.focus();
  return new Promise((resolve) => {
    answer = (agreed) => {
      answer = () => {};
      [cover.hidden, main.inert] = [true, false];
      settle(main);
      if (before instanceof HTMLElement) before.focus({ preventScroll: true });
      resolve(agreed);
    };
  });
}
