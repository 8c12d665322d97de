// The wizard's second step: the board, the cameras, the button and the light. Leaving it saves the config, so no pin
// is driven before the user has seen them.

import { action, agrees, review } from "./actions.js";
import { get, post } from "./api.js";
import { config, saveConfig, valueAt } from "./config.js";
import { checkbox, choice } from "./controls.js";
import { basis, course } from "./course.js";
import { box, el } from "./dom.js";
import { drawing } from "./drawings.js";
import { setWords } from "./words.js";

const USUAL_PORT = "/dev/cubebot-board";
const USUAL_PINS = { button: 17, light: 27 };

/** @typedef {{ element: HTMLElement, changes(): Record<string, unknown> }} Part */

const picture = box("portrait");
const form = box("part-list");
const note = el("p", { id: "parts-note", className: "note", role: "status" });
/** None until the chosen robot has been described. @type {Part[]} */
let parts = [];

/**
 * Gives a field what the user has put there, or else `initial`.
 * @template {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field
 * @param {Field} field
 * @param {unknown} initial
 */
function picked(field, initial) {
  field.value = course.now.picks[field.id] ?? String(initial);
  if (field instanceof HTMLSelectElement && !field.value) field.value = String(initial);
  field.addEventListener("input", () => course.set({ picks: { ...course.now.picks, [field.id]: field.value } }));
  return field;
}

/**
 * A list of devices, and a field for a path that is not among them.
 * @param {string} table
 * @param {string} label
 * @param {{ found: Found[], others: string[][], initial: string, path: unknown }} offer
 */
function devicePicker(table, label, { found, others, initial, path }) {
  const id = `part-${table.replace(".", "-")}`;
  const options = [...found.map(({ name, path }, at) => [path, `${at + 1}: ${name}`]), ...others];
  const list = picked(choice(id, label, [...options, ["typed", "Type its path"]]), initial);
  const plain = { type: "text", autocapitalize: "off", spellcheck: false };
  const typed = picked(el("input", { id: `${id}-path`, ariaLabel: `${label}: its path`, ...plain }), path);
  const draw = () => typed.classList.toggle("absent", list.value !== "typed");
  list.addEventListener("input", draw);
  draw();
  function value() {
    if (list.value !== "typed") return list.value;
    if (!typed.value.trim()) throw new Error(`${label}: type its path, or choose one from the list`);
    return typed.value.trim();
  }
  return { element: box("field", label, box("bar", list, typed)), value };
}

/** @type {(found: Found[], path: unknown) => string | undefined} */
const among = (found, path) => found.find((one) => one.path === path)?.path;

/** @type {(values: Record<string, any>, choices: Choices) => Part} */
function boardPart({ board }, { boards }) {
  const path = board?.port ?? USUAL_PORT;
  const initial = among(boards, path) ?? (path === USUAL_PORT ? boards[0]?.path : null) ?? "typed";
  const { element, value } = devicePicker("board", "Motor board", { found: boards, others: [], initial, path });
  return { element, changes: () => ({ "board.port": value() }) };
}

/** @type {(values: Record<string, any>, choices: Choices) => Part[]} */
function cameraParts({ camera, cameras }, { webcams, pi_camera }) {
  const named = Object.entries(cameras ?? {}).map(([name, now]) => [`cameras.${name}`, `Camera "${name}"`, now]);
  return (named.length ? named : [["camera", "Camera", camera ?? {}]]).map(([table, label, now], number) => {
    const [kind, path] = [String(now.kind ?? "v4l").toLowerCase(), now.device ?? 0];
    const guess = course.now.preset ? webcams[number]?.path : null;
    const initial = kind === "v4l" ? (among(webcams, path) ?? guess ?? "typed") : kind;
    const others = [
      ["command", "Pi camera"],
      ["none", "No camera"],
    ];
    const { element, value } = devicePicker(table, label, { found: webcams, others, initial, path });
    function changes() {
      const chosen = value();
      if (chosen === "command") return { [`${table}.kind`]: chosen, [`${table}.command`]: now.command ?? pi_camera };
      const device = chosen === "none" ? {} : { [`${table}.device`]: /^\d+$/.test(chosen) ? Number(chosen) : chosen };
      return { [`${table}.kind`]: chosen === "none" ? chosen : "v4l", [`${table}.command`]: null, ...device };
    }
    return { element, changes };
  });
}

/** @type {(values: Record<string, any>, table: "button" | "light") => Part} */
function pinPart(values, table) {
  const has = el("input", { id: `part-${table}` });
  has.checked = Boolean(course.now.picks[has.id] ?? values[table]);
  const pinField = el("input", { id: `${has.id}-pin`, type: "number", min: 0, required: true });
  const pin = picked(pinField, values[table]?.pin ?? USUAL_PINS[table]);
  const where = el("label", { className: "check pin" }, "on GPIO", pin);
  const draw = () => where.classList.toggle("absent", !has.checked);
  has.addEventListener("input", () => {
    course.set({ picks: { ...course.now.picks, [has.id]: has.checked ? "yes" : "" } });
    draw();
  });
  draw();
  function changes() {
    if (!has.checked) return { [table]: null, ...(table === "button" && { second_button: null }) };
    if (!pin.validity.valid) throw new Error(`give the number of the ${table}'s GPIO pin`);
    return { [`${table}.pin`]: pin.valueAsNumber };
  }
  return { element: box("bar", checkbox(has, `It has a ${table}`), where), changes };
}

/** @param {string} line */
function setting(line) {
  const [, key, value] = line.match(/^\s*([\w.-]+)\s*=\s*(\S.*?)\s*$/) ?? [];
  if (!key) throw new Error(`"${line}" is no setting; write each like \`camera.latency_ms = 200\``);
  try {
    return [key, JSON.parse(value)];
  } catch {
    return [key, value];
  }
}

/** @returns {Part} */
function morePart() {
  const plain = { rows: 3, autocapitalize: "off", spellcheck: false, placeholder: "camera.latency_ms = 200" };
  const text = picked(el("textarea", { id: "part-more", ...plain }), "");
  const lines = () => text.value.split("\n").filter((line) => line.trim());
  return {
    element: el("label", { className: "field" }, "More settings, one a line; most robots need none", text),
    changes: () => Object.fromEntries(lines().map(setting)),
  };
}

/** @type {(count: number, thing: string) => string} */
const counted = (count, thing) => `${count || "no"} ${thing}${count > 1 ? "s" : ""}`;

let builtFrom = "";
/** The config that the fields were filled from. @type {ConfigFile | null} */
let shown = null;

async function enter() {
  const chosen = JSON.stringify(basis());
  if (!builtFrom.startsWith(chosen)) [parts, builtFrom] = [[], ""];
  form.classList.toggle("absent", !parts.length);
  /** @type {[Choices, ConfigFile]} */
  const [choices, file] = await Promise.all([get("setup"), post("config/check", basis())]);
  if (chosen !== JSON.stringify(basis())) return;
  setWords(
    note,
    `found on USB: ${counted(choices.boards.length, "board")}, ${counted(choices.webcams.length, "webcam")}`,
  );
  // Fields that were built again would lose the focus.
  if (builtFrom === chosen + JSON.stringify([choices, file.revision])) return;
  builtFrom = chosen + JSON.stringify([choices, file.revision]);
  shown = file;
  const values = file.values ?? {};
  parts = [
    ...(file.uses_board ? [boardPart(values, choices)] : []),
    ...cameraParts(values, choices),
    pinPart(values, "button"),
    pinPart(values, "light"),
    morePart(),
  ];
  picture.replaceChildren(drawing(course.now.preset || (values.robot?.mechanism ?? "turntable")));
  form.replaceChildren(...parts.map(({ element }) => element));
  form.classList.remove("absent");
  review();
}

async function leave() {
  const all = Object.assign({}, ...parts.map((part) => part.changes()));
  // A key would bring back the table that was to go.
  const changes = Object.fromEntries(
    Object.entries(all).filter(([key]) => !key.includes(".") || all[key.split(".")[0]] !== null),
  );
  const REPLACES = "this replaces your config, with all that you have tuned. Undo, under Robot, brings it back.";
  if (course.now.preset && config.now?.text && !(await agrees(REPLACES, "Replace it"))) return false;
  // Only what the user has changed is sent, so that nothing which was read earlier is written back.
  const isNew = (/** @type {[string, unknown]} */ [key, value]) =>
    JSON.stringify(valueAt(shown?.values, key) ?? null) !== JSON.stringify(value);
  const own = { changes: Object.fromEntries(Object.entries(changes).filter(isNew)), revision: shown?.revision };
  await saveConfig(course.now.preset ? { ...basis(), changes } : own);
  // From here on the file is built upon, so that coming back loses nothing that the checks have written.
  course.set({ preset: "", upload: null, picks: {}, checksBegun: false, stopWorks: false, runs: {} });
  [parts, builtFrom] = [[], ""];
}

const again = action("Look again", enter, { id: "parts-again", className: "snug" });

/** @type {WizardStep} */
export const partsStep = {
  name: "Parts",
  heading: "What is plugged in?",
  element: box("halves parts", picture, box("column", box("bar", note, again), form)),
  enter,
  onward: () => (parts.length ? "Save" : null),
  leave,
};
