// The calibration as it is saved, and over it the user's changes. Only Save writes them, and only Save or Discard
// takes them away.

import { Refusal, get, post } from "./api.js";
import { draft } from "./drafts.js";
import { isConvex } from "./grid.js";

export const CROSSED = "one corner of the grid lies within the other three; drag it out to a corner of the face";

/** By key, such as `camera.exposure`; null removes one. */
const unsaved = draft("calibration.1", { changes: /** @type {Record<string, unknown>} */ ({}) });
/** @type {CalibrationFile} */
let saved = { file: "", values: {} };
/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export const onChange = (listener) => void listeners.push(listener);
export const fileName = () => saved.file;
export const hasChanges = () => Object.keys(unsaved.now.changes).length > 0;
/** @param {string} key */
export const isChanged = (key) => key in unsaved.now.changes;

/** @type {(one: unknown, other: unknown) => boolean} */
const same = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);

/** @param {string} key */
function savedValue(key) {
  const [table, name] = key.split(".");
  return /** @type {Record<string, Record<string, unknown>>} */ (saved.values)[table]?.[name];
}

/**
 * @param {string} key
 * @returns {any}
 */
export const valueOf = (key) => (isChanged(key) ? unsaved.now.changes[key] : savedValue(key)) ?? null;

/** @param {[string, unknown][]} changes */
function keep(changes) {
  unsaved.set({ changes: Object.fromEntries(changes) });
  listeners.forEach((listener) => listener());
}

/** @param {Record<string, unknown>} more */
export function change(more) {
  const all = Object.entries({ ...unsaved.now.changes, ...more });
  keep(all.filter(([key, value]) => !(saved.file && key in more && same(value, savedValue(key)))));
}

export const discard = () => keep([]);

export async function load() {
  saved = await get("calibration");
  change({});
}

export const isCrossed = () =>
  isChanged("grid.corners") && valueOf("grid.corners") && !isConvex(valueOf("grid.corners"));

/** A line of a file that was never written helps nobody. @param {Refusal} refusal */
const withoutPlace = ({ message }) => message.replace(/^.*, line \d+: /, "");

export async function save() {
  if (isCrossed()) throw new Error(CROSSED);
  const sent = unsaved.now.changes;
  saved = await post("calibration", sent).catch((error) => {
    throw error instanceof Refusal && error.code === "config" ? new Error(`not saved: ${withoutPlace(error)}`) : error;
  });
  keep(Object.entries(unsaved.now.changes).filter(([key, value]) => !(key in sent && same(value, sent[key]))));
}

/**
 * What the camera would see with the changes. If they cannot be tried, the picture goes on, with the reason.
 * @returns {Promise<CameraView>}
 */
export async function preview() {
  if (!hasChanges()) return get("view");
  const without = async (/** @type {string} */ why) => ({ ...(await get("view")), colours: null, why });
  if (isCrossed()) return without(CROSSED);
  return post("view", unsaved.now.changes).catch((error) => without(withoutPlace(error)));
}

/**
 * The user's corners, saved or not, in a picture of this size.
 * @param {Point} size
 * @returns {Point[] | null}
 */
export function cornersIn([width, height]) {
  const [wasWide, wasHigh] = valueOf("grid.size") ?? [width, height];
  /** @type {Point[] | null} */
  const corners = valueOf("grid.corners");
  return corners && corners.map(([x, y]) => [(x * width) / wasWide, (y * height) / wasHigh]);
}
