// The strip of messages. It has a place of its own and never changes size, so it covers and shifts nothing.

import { Refusal } from "./api.js";
import { byId, el, settle } from "./dom.js";
import { link, onConnect, watch } from "./link.js";
import { inWords, setWords } from "./words.js";

/** @type {Record<string, string>} */
const CALM = {
  idle: "the robot is ready",
  busy: "the robot is at work",
  setup: "the robot is being set up",
  paused: "the robot is paused, and holds the cube",
  checks: "the first checks are under way; the set-up wizard, under Robot, shows them",
};

let alarm = "";
/** What the user's latest action came to. @type {Error | null} */
let failure = null;
let listed = "";

/** Most urgent first. @returns {{ text: string, kind: string }[]} */
function messages() {
  const { status, why } = link;
  const all = [
    { text: alarm, kind: "alarm" },
    { text: why, kind: "bad" },
    { text: failure?.message ?? "", kind: "bad failure" },
    { text: status?.reason?.message ?? "", kind: status?.state === "fault" ? "bad" : "warn" },
    ...(status?.warnings ?? []).map((text) => ({ text, kind: "warn" })),
  ].filter(({ text }) => text);
  const doing = status?.paused ? "paused" : status?.run?.job === "checks" ? "checks" : status?.state;
  const calm = CALM[doing ?? ""];
  return all.length ? all : [{ text: calm ?? "connecting to the robot", kind: "" }];
}

function draw() {
  const all = messages();
  if (listed === JSON.stringify(all)) return;
  listed = JSON.stringify(all);
  const message = byId("message");
  setWords(message, all[0].text);
  byId("strip").className = all[0].kind;
  byId("all-messages").replaceChildren(...all.map(({ text, kind }) => el("li", { className: kind }, ...inWords(text))));
  offerMore();
}

function offerMore() {
  const [message, isOpen, count] = [byId("message"), !byId("all-messages").hidden, messages().length];
  byId("more").classList.toggle("absent", !isOpen && count === 1 && message.scrollHeight <= message.clientHeight + 1);
  byId("more").textContent = isOpen ? "Less" : count > 1 ? `+${count - 1}` : "More";
}

/** @param {boolean} open */
function showAll(open) {
  byId("all-messages").hidden = !open;
  byId("more").ariaExpanded = String(open);
  if (!open) settle(byId("main"));
  offerMore();
}

/**
 * Shows a text above all others, until it is tapped or an empty one replaces it.
 * @param {string} text
 */
export function setAlarm(text) {
  alarm = text;
  draw();
}

/**
 * Shows what went wrong, until it is tapped or the user does something else.
 * @param {unknown} error
 */
export function report(error) {
  failure = error instanceof Error ? error : new Error(String(error));
  draw();
}

function forget() {
  failure = null;
  draw();
}

/**
 * Wraps what the user asks for, so that its failure is shown in place of the one before.
 * @template {unknown[]} Args
 * @param {(...args: Args) => unknown} action
 * @returns {(...args: Args) => Promise<void>}
 */
export function told(action) {
  return async (...args) => {
    if (failure) forget();
    try {
      await action(...args);
    } catch (error) {
      report(error);
    }
  };
}

byId("message").addEventListener("click", () => (alarm ? setAlarm("") : forget()));
byId("more").addEventListener("click", () => showAll(Boolean(byId("all-messages").hidden)));
byId("all-messages").addEventListener("click", () => getSelection()?.isCollapsed && showAll(false));
addEventListener("hashchange", () => (forget(), byId("all-messages").hidden || showAll(false)));
addEventListener("resize", offerMore);
onConnect(() => failure instanceof Refusal && ["offline", "forbidden"].includes(failure.code) && forget());
watch(draw);
