// Every word on the page comes from a catalogue in text/, in the person's language.

import english from "../text/en.js";
import { draft } from "./drafts.js";
import { redraw } from "./store.js";

/** Each by its own name. */
export const LANGUAGES = { en: "English", de: "Deutsch", es: "Español", zh: "中文" };

const chosen = draft("language.1", { code: "" });
/** @type {{ code: string, entries: Record<string, string> }} */
let catalogue = { code: "en", entries: english };

export const language = () => catalogue.code;

/** @param {string} [code] With none, it is the one that was chosen before, or else the browser's. */
export async function loadLanguage(code) {
  const wishes = [code, chosen.now.code, ...navigator.languages.map((tag) => tag.split("-")[0].toLowerCase())];
  const wanted = wishes.find((wish) => wish && wish in LANGUAGES) ?? "en";
  catalogue = { code: wanted, entries: (await import(`../text/${wanted}.js`)).default };
  if (code) chosen.set({ code });
  redraw();
}

/** @type {Map<string, Intl.NumberFormat>} */
const formats = new Map();

/**
 * @param {number} value
 * @param {number} [decimals] With none, it has one at most.
 */
export function number(value, decimals) {
  const key = `${language()} ${decimals}`;
  const options = { minimumFractionDigits: decimals ?? 0, maximumFractionDigits: decimals ?? 1, useGrouping: false };
  const format = formats.get(key) ?? new Intl.NumberFormat(language(), options);
  formats.set(key, format);
  return format.format(value);
}

/** @param {number} ms */
export const seconds = (ms) => number(ms / 1000, 1);

/**
 * An entry, with its fields filled in.
 * @param {Key} key
 * @param {Fields} fields
 */
export function t(key, fields = {}) {
  return catalogue.entries[key].replace(/\{(\w+)\}/g, (_, name) => {
    const value = fields[name];
    return typeof value === "number" ? number(value) : String(value ?? "…");
  });
}

/** @param {string[]} items */
export const list = (items) => items.join(t("list.separator"));

/**
 * The entry for a name that comes from a config or a table. A builder's own names have none, and stay as they are.
 * @param {"joint" | "position" | "step" | "pattern" | "stage" | "job" | "method" | "case" | "why" | "preset" | "device"} kind
 * @param {string} name
 */
export function nameOf(kind, name) {
  const slug = name.toLowerCase().replace(/[^a-z0-9]+/g, "-");
  return catalogue.entries[`${kind}.${slug.replace(/-$/, "")}`] ?? name.replace(/[_-]/g, " ");
}
