// The calibration as it is saved, and over it the person's changes. Only Save writes them, and only Save or Discard
// takes them away.

import { get, post } from "../../../core/api.js";
import { draft } from "../../../core/drafts.js";
import { Complaint } from "../../../core/failures.js";
import { read, replace, resource } from "../../../core/resources.js";
import { VIEW_EVERY_MS } from "../../../widgets/camera/camera.js";
import { isConvex } from "../../../widgets/camera/grid.js";
import { valueAt } from "../settings.js";

/** By key, such as `camera.exposure`; null removes one. */
const unsaved = draft("calibration.1", { changes: /** @type {Record<string, unknown>} */ ({}) });

/** @type {(one: unknown, other: unknown) => boolean} */
const same = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);
/** @param {string} key */
const savedValue = (key) => valueAt(read("calibration")?.values, key);

export const hasChanges = () => Object.keys(unsaved.now.changes).length > 0;
/** @param {string} key */
export const isChanged = (key) => key in unsaved.now.changes;
/** @type {(key: string) => any} */
export const valueOf = (key) => (isChanged(key) ? unsaved.now.changes[key] : savedValue(key)) ?? null;
export const isCrossed = () => Boolean(valueOf("grid.corners")) && !isConvex(valueOf("grid.corners"));
export const discard = () => unsaved.set({ changes: {} });

/** @param {Record<string, unknown>} more */
export function change(more) {
  const all = Object.entries({ ...unsaved.now.changes, ...more });
  unsaved.set({
    changes: Object.fromEntries(all.filter(([key, value]) => !(key in more && same(value, savedValue(key))))),
  });
}

export async function save() {
  if (isCrossed()) throw new Complaint("aim.crossed");
  const sent = unsaved.now.changes;
  replace("calibration", await post("calibration", sent));
  const since = Object.entries(unsaved.now.changes).filter(([key, value]) => !(key in sent && same(value, sent[key])));
  unsaved.set({ changes: Object.fromEntries(since) });
}

/** What the camera would see with the changes. If they cannot be tried, the picture goes on without them. */
export const preview = () =>
  resource("preview", () => post("view", unsaved.now.changes).catch(() => get("view")), { everyMs: VIEW_EVERY_MS })
    .value;

/**
 * The pinned corners, saved or not, in a picture of this size.
 * @param {Point} size
 * @returns {Point[] | null}
 */
export function cornersIn([width, height]) {
  const [wasWide, wasHigh] = valueOf("grid.size") ?? [width, height];
  /** @type {Point[] | null} */
  const corners = valueOf("grid.corners");
  return corners && corners.map(([x, y]) => [(x * width) / wasWide, (y * height) / wasHigh]);
}
