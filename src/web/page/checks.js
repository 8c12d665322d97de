// The wizard's first checks. The daemon leads the dialogue, so a reload or another device finds it where it is.

import { action, agrees, review } from "./actions.js";
import { get, post } from "./api.js";
import { course } from "./course.js";
import { box, el, pause, settle } from "./dom.js";
import { portrait } from "./camera-views.js";
import { link } from "./link.js";
import { inWords, setWords, spaced } from "./words.js";

const POLL_MS = 200;
const BEFORE =
  "put the joints at rest, and a scrambled cube into the robot. You will try the stop, and then each joint moves a little while you watch.";

/** @type {Dialogue} */
const NONE = {
  running: false,
  told: [],
  question: null,
  awaits: null,
  stop_works: false,
  changes: null,
  written: false,
  failure: null,
};
let dialogue = NONE;
/** Counts what the user has sent. An answer that was asked for before that is out of date. */
let sent = 0;

const log = el("ol", { id: "checks-log", tabIndex: 0, ariaLabel: "The checks so far" });
const prompt = el("p", { id: "checks-prompt", className: "prompt", role: "status" });

const hasPassed = () => Boolean(dialogue.changes && (dialogue.written || !dialogue.changes.length));
export const isChecking = () => dialogue.running;

/** Where the checks stand, and what to say about it. @returns {[string, string]} */
function standing() {
  const { running, told, question, awaits, changes, failure } = dialogue;
  const last = told.at(-1) ?? "";
  if (question) return [question.kind, question.kind === "direction" ? spaced(question.text) : question.text];
  if (awaits === "stop") return ["stop", "press the red Stop, at the top of this page, once."];
  if (awaits === "button") return ["button", last];
  if (running) return ["working", last || "the robot is getting ready."];
  if (failure) return ["failed", failure.message];
  if (hasPassed()) return ["passed", `the checks have passed${changes?.length ? ", and the changes are saved" : ""}.`];
  return changes ? ["failed", "the changes were not saved, so the robot is not right yet."] : ["unbegun", BEFORE];
}

function draw() {
  const [stage, text] = standing();
  const number = String(dialogue.question?.number ?? "");
  if (number && prompt.dataset.number !== number) settle(answers);
  Object.assign(prompt.dataset, { stage, number });
  setWords(prompt, text);
  if (log.childElementCount !== dialogue.told.length) {
    log.replaceChildren(...dialogue.told.map((line) => el("li", {}, ...inWords(line))));
    log.scrollTop = log.scrollHeight;
  }
  review();
}

async function refresh() {
  const before = sent;
  /** @type {Dialogue} */
  const now = await get("checks");
  if (before !== sent) return;
  if (now.running && !course.now.checksBegun) course.set({ checksBegun: true });
  dialogue = course.now.checksBegun ? now : NONE;
  if (!course.now.stopWorks && dialogue.stop_works) course.set({ stopWorks: true });
  draw();
}

async function begin() {
  await post("checks");
  sent++;
  course.set({ checksBegun: true });
  dialogue = { ...NONE, running: true };
  draw();
}

/** @param {string} answer */
async function reply(answer) {
  await post("checks/answer", { number: dialogue.question?.number, answer });
  sent++;
  await refresh();
}

const isAsking = () => dialogue.question;
const answers = box(
  "bar",
  action("Yes", () => reply("yes"), { id: "checks-yes", className: "primary" }, isAsking),
  action("No", () => reply("no"), { id: "checks-no" }, isAsking),
  action(
    "No move",
    () => reply("still"),
    { id: "checks-still" },
    () => dialogue.question?.kind === "direction",
  ),
);
const start = action(
  "Begin the checks",
  begin,
  { id: "checks-begin", className: "primary" },
  ({ state }) => !dialogue.running && state !== "busy",
);
const element = box("halves checks", portrait(), box("column", start, log, prompt, answers));

async function poll() {
  for (;;) {
    const isWanted = link.status && (dialogue.running || element.checkVisibility());
    await Promise.allSettled([isWanted && refresh(), pause(POLL_MS)]);
  }
}
poll();

const UNCHECKED = "the checks have not passed. A joint that turns the wrong way can break the robot or the cube.";

/** @type {WizardStep} */
export const checksStep = {
  name: "Checks",
  heading: "Try the stop, and each joint",
  element,
  enter() {
    if (!course.now.checksBegun) dialogue = NONE;
    draw();
  },
  onward: () => (dialogue.running ? null : hasPassed() ? "Next" : "Skip"),
  leave: async () => hasPassed() || agrees(UNCHECKED, "Skip them"),
};
