// The config's text, to edit. It is checked as it is typed, and only Save or Discard takes an edit away.

import { action, agrees, review } from "./actions.js";
import { Refusal, post } from "./api.js";
import { afterSaving, config, loadConfig, onConfig, saveConfig, withoutFile } from "./config.js";
import { button } from "./controls.js";
import { box, el, setText } from "./dom.js";
import { draft } from "./drafts.js";
import { inWords } from "./words.js";

/** A pause in typing. */
const CHECK_MS = 400;
const CHANGED = "the file has changed since your edit began";
const TAKE_BACK = "take back the edit by hand, and write the config that is in force?";
const LIMITS =
  "for safety, this page cannot add a `command` of your own, or change `web.listen`. Edit the file on the robot for those.";

/** The edit, and the revision of the file that it began from. */
const edit = draft("config.1", { text: /** @type {string | null} */ (null), revision: "" });
const plain = { spellcheck: false, autocapitalize: "off", autocomplete: "off", wrap: "off" };
const area = el("textarea", { id: "config-text", ariaLabel: "The config", readOnly: true, ...plain });
const numbers = el("div", { className: "line-numbers", ariaHidden: "true" });
const note = el("ul", { id: "config-note", className: "note", role: "status" });
const fileName = el("p", { className: "quiet file-name" });

/** Those of the text in the field. @type {string[]} */
let faults = [];
let [news, asked, timer] = ["", 0, 0];

const isEdited = () => edit.now.text !== null;
const isOvertaken = () => isEdited() && config.now?.revision !== edit.now.revision;
/** A field has no other line ends. */
const onFile = () => config.now?.text?.replace(/\r\n?/g, "\n") ?? "";
const lineOf = (/** @type {string} */ fault) => Number(fault.match(/^line (\d+)/)?.[1]);

/** @param {number} line */
function goTo(line) {
  const lines = area.value.split("\n");
  const start = lines.slice(0, line - 1).join("\n").length + (line > 1 ? 1 : 0);
  area.focus();
  area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  area.scrollTo(0, ((line - 1) * area.scrollHeight) / lines.length - area.clientHeight / 2);
}

function standing() {
  if (isOvertaken()) return `${CHANGED}. Discard shows it; Save replaces it.`;
  if (isEdited()) return `not saved yet. ${news}`;
  if (!config.now?.text) return "there is no config yet. Let the wizard make one, or paste one here.";
  return news || (config.now.in_force ? "this config is in force." : "this file is not in force yet: apply it.");
}

function draw() {
  const marked = faults.map(lineOf);
  const count = area.value.split("\n").length;
  const number = (/** @type {number} */ line) =>
    el("div", { className: marked.includes(line) ? "bad" : "" }, `${line}`);
  numbers.replaceChildren(...Array.from({ length: count }, (_, at) => number(at + 1)));
  numbers.scrollTop = area.scrollTop;
  const items = faults.map((fault) => {
    const item = lineOf(fault) ? button("", () => goTo(lineOf(fault))) : el("span");
    item.append(...inWords(fault));
    return item;
  });
  const lines = items.length ? items.map((item) => [item]) : [inWords(standing())];
  note.replaceChildren(...lines.map((line) => el("li", {}, ...line)));
  note.classList.toggle("bad", faults.length > 0 || isEdited() || !config.now?.in_force);
  review();
}

/** @param {unknown} error */
const faultsOf = (error) => (error instanceof Refusal ? error.faults.map(withoutFile) : [String(error)]);

async function check() {
  const mine = ++asked;
  const isDoubtful = isEdited() || (config.now?.text && !config.now.in_force);
  const found = isDoubtful ? await post("config/check", { text: area.value }).then(() => [], faultsOf) : [];
  if (mine !== asked) return;
  faults = found;
  if (isEdited()) news = "No fault found.";
  draw();
}

function show() {
  const text = edit.now.text ?? onFile();
  if (area.value !== text) [area.value, faults, news] = [text, [], ""];
  draw();
  check();
}

let shownRevision = "";
onConfig(({ file, revision }) => {
  area.readOnly = false;
  setText(fileName, file);
  // What a save has come to stays until the file changes again.
  if (revision !== shownRevision) news = "";
  shownRevision = revision;
  show();
});

area.addEventListener("input", () => {
  const revision = isEdited() ? edit.now.revision : config.now?.revision;
  edit.set({ text: area.value === onFile() ? null : area.value, revision });
  [news, asked] = ["", asked + 1];
  clearTimeout(timer);
  timer = setTimeout(check, CHECK_MS);
  draw();
});
area.addEventListener("scroll", () => (numbers.scrollTop = area.scrollTop));

/** @param {object} change */
async function apply(change) {
  await saveConfig({ revision: config.now?.revision, ...change });
  news = afterSaving();
  draw();
}

async function save() {
  await loadConfig();
  if (isOvertaken() && !(await agrees(`${CHANGED}. Saving yours drops those changes.`, "Save mine"))) return;
  const text = area.value;
  await apply({ text }).finally(check);
  // What was typed meanwhile is a new edit.
  edit.set({ text: area.value === text ? null : area.value, revision: config.now?.revision });
  show();
  news = isEdited() ? "" : afterSaving();
  draw();
}

async function discard() {
  if (!isEdited()) return (await agrees(TAKE_BACK, "Discard")) && apply({ restore: true });
  if (!(await agrees("drop your edit, and show the file as it is?", "Discard"))) return;
  edit.set({ text: null });
  await loadConfig();
}

async function undo() {
  const text = "go back to the config as it was before its last change? Redo brings this one back.";
  if (await agrees(text, "Undo")) await apply({ undo: true });
}

const isWaiting = () => config.now?.text && !config.now.in_force && !isEdited();

export const sourcePanel = box(
  "source",
  fileName,
  box("lined", numbers, area),
  note,
  box(
    "bar",
    action("Undo", undo, { id: "config-undo", title: "Undo the last save" }, () => config.now?.can_undo && !isEdited()),
    action(
      "Redo",
      () => apply({ redo: true }),
      { id: "config-redo", title: "Take back the last Undo" },
      () => config.now?.can_redo && !isEdited(),
    ),
    action("Apply", () => apply({}), { id: "config-take-up" }, isWaiting),
    action("Discard", discard, { id: "config-discard" }, () => isEdited() || config.now?.edited_by_hand),
    action("Save", save, { id: "config-save", className: "primary" }, isEdited),
  ),
  el("p", { className: "quiet" }, ...inWords(LIMITS)),
);
