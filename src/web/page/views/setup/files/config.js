// The config's text, to edit. It is checked as it is typed, and only Save or Discard takes an edit away.

import { agrees } from "../../../core/actions.js";
import { post } from "../../../core/api.js";
import { box, h } from "../../../core/dom.js";
import { draft } from "../../../core/drafts.js";
import { failureIn, tellError } from "../../../core/failures.js";
import { resource } from "../../../core/resources.js";
import { redraw } from "../../../core/store.js";
import { t } from "../../../core/words.js";
import { AS_TYPED, aside, button, card, news, told } from "../../../widgets/controls.js";
import { config, saveConfig, undoAndRedo, whyNotInForce } from "../settings.js";

/** A pause in typing. */
const CHECK_AFTER_MS = 400;

/** The edit, and the revision of the file that it began from. */
const edit = draft("config.1", { text: /** @type {string | null} */ (null), revision: "" });
/** Counts the pauses in typing. */
let pauses = 0;
let timer = 0;

/** A field has no other line ends. @param {Api.ConfigFile} file */
const textOf = (file) => file.text?.replace(/\r\n?/g, "\n") ?? "";

/** @type {(file: Api.ConfigFile, text: string) => void} */
function type(file, text) {
  edit.set({
    text: text === textOf(file) ? null : text,
    revision: edit.now.text === null ? file.revision : edit.now.revision,
  });
  clearTimeout(timer);
  timer = setTimeout(() => {
    pauses++;
    redraw();
  }, CHECK_AFTER_MS);
}

/** @param {number} line */
function goToLine(line) {
  const area = document.querySelector("textarea");
  const lines = area?.value.split("\n") ?? [];
  const start = lines.slice(0, line - 1).join("\n").length + (line > 1 ? 1 : 0);
  area?.focus();
  area?.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  area?.scrollTo(0, ((line - 1) * area.scrollHeight) / lines.length - area.clientHeight / 2);
}

/** @param {Api.ConfigFile} file */
async function save({ revision }) {
  if (revision !== edit.now.revision && !(await agrees("config.overwrite-question", "config.save"))) return;
  const { text } = edit.now;
  await saveConfig({ text, revision });
  // What was typed meanwhile is a new edit.
  edit.set({ text: edit.now.text === text ? null : edit.now.text, revision: config()?.revision });
}

async function discard() {
  if (!(await agrees(edit.now.text === null ? "config.restore-question" : "config.discard-question", "config.discard")))
    return;
  if (edit.now.text === null) await saveConfig({ restore: true });
  edit.set({ text: null });
}

/** @param {unknown} error */
function faults(error) {
  const lines = /** @type {(number | null)[]} */ (failureIn(error)?.lines ?? []).flatMap((line) => line ?? []);
  const toLine = (/** @type {number} */ line) =>
    button(`line-${line}`, t("config.line", { line }), () => goToLine(line));
  return [news("config-faults", told(tellError(error)), "warning"), box("bar", [...new Set(lines)].map(toLine))];
}

/** @param {Api.ConfigFile} file */
function standing(file) {
  if (edit.now.text !== null) return t(file.revision === edit.now.revision ? "config.unsaved" : "config.overtaken");
  return file.text ? whyNotInForce() || t("config.in-force") : t("config.none");
}

export function configStep() {
  const file = config();
  if (!file) return aside(t("history.waiting"));
  const isEdited = edit.now.text !== null;
  const text = edit.now.text ?? textOf(file);
  const check = async () =>
    text.trim()
      ? post("config/check", { text }).then(
          () => null,
          (error) => error,
        )
      : null;
  const error =
    isEdited || file.edited_by_hand
      ? resource("config check", check, { alsoOn: [pauses, isEdited, file.revision] }).value
      : null;
  const oninput = (/** @type {{ target: HTMLTextAreaElement }} */ { target }) => type(file, target.value);
  const mayApply = file.edited_by_hand && !isEdited && !error;
  return h(
    "div",
    { class: "wide" },
    card(
      "config",
      "",
      aside(file.file),
      h("textarea", {
        id: "config-text",
        "aria-label": t("setup.config"),
        ...AS_TYPED,
        wrap: "off",
        value: text,
        oninput,
      }),
      box(
        "bar",
        button("config-save", t("config.save"), () => save(file), { class: "primary", enabled: isEdited }),
        button("config-discard", t("config.discard"), discard, { enabled: isEdited || file.edited_by_hand }),
        button("config-apply", t("config.apply"), () => saveConfig({ revision: file.revision }), { enabled: mayApply }),
      ),
      news("config-note", standing(file)),
      Boolean(error) && faults(error),
      box("bar", undoAndRedo(!isEdited)),
      aside(t("problem.only-by-hand")),
    ),
  );
}
