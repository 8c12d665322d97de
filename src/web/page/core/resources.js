// The rest of the store: what the daemon tells only when it is asked. A view reads a resource as it draws. That asks the
// daemon again whenever the status says that the answer may have changed, so no view loads or keeps anything itself.

import { get } from "./api.js";
import { redraw, store } from "./store.js";

const RETRY_MS = 2000;
/** Keys can name a run or a draft, so the oldest go. */
const MOST_KEPT = 40;

/** @type {Map<string, { value: any, error: unknown, stamp: string, isLoading: boolean }>} */
const entries = new Map();

function currentStamp() {
  const { status, connections } = store;
  return `${connections} ${status?.changes} ${status?.generation} ${status?.last_run?.id}`;
}

/**
 * What `load` has last given, or why it has failed. Both are null at first.
 * @template T
 * @param {string} key
 * @param {() => Promise<T>} load
 * @param {{ everyMs?: number, alsoOn?: unknown }} options It is also loaded so often, and whenever `alsoOn` changes.
 * @returns {{ value: T | null, error: unknown }}
 */
export function resource(key, load, { everyMs, alsoOn } = {}) {
  const entry = entries.get(key) ?? { value: null, error: null, stamp: "", isLoading: false };
  entries.delete(key);
  entries.set(key, entry);
  if (entries.size > MOST_KEPT) entries.delete([...entries.keys()][0]);
  const stamp = `${currentStamp()} ${JSON.stringify(alsoOn)}`;
  if (!store.status || entry.isLoading || entry.stamp === stamp) return entry;
  entry.isLoading = true;
  entry.stamp = stamp;
  const settle = (/** @type {{ value?: T, error: unknown }} */ outcome) => {
    if (entry.stamp === stamp) Object.assign(entry, outcome);
    entry.isLoading = false;
    const againMs = everyMs ?? (outcome.error ? RETRY_MS : 0);
    if (againMs) setTimeout(() => expire(entry, stamp), againMs);
    redraw();
  };
  load().then(
    (value) => settle({ value, error: null }),
    (error) => settle({ error }),
  );
  return entry;
}

/** @type {(entry: { stamp: string, isLoading: boolean }, stamp: string) => void} */
function expire(entry, stamp) {
  if (entry.stamp === stamp && !entry.isLoading) entry.stamp = "";
  redraw();
}

/**
 * The answer to a GET, or null until there is one.
 * @template {keyof Api.Gets} Route
 * @param {Route} route
 * @param {{ everyMs?: number, alsoOn?: unknown }} [options]
 */
export const read = (route, options) => resource(route, () => get(route), options).value;

/**
 * Takes what a POST has answered for the answer to a GET. A load that began earlier no longer counts.
 * @template {keyof Api.Gets} Route
 * @param {Route} route
 * @param {Api.Gets[Route]} value
 */
export function replace(route, value) {
  const entry = entries.get(route);
  if (entry) Object.assign(entry, { value, error: null, stamp: "" });
  redraw();
}
