// Keeps the store's status fresh, and knows whether the robot can be reached.

import { get, sleep } from "./api.js";
import { publish, redraw, store } from "./store.js";

/** The daemon sends something every second. Ticks are counted, so that a page that was itself held up blames nobody. */
const SILENT_TICKS = 4;
const TICK_MS = 1000;
const RETRY_MS = 1000;

let stream = new AbortController();
let silentTicks = 0;
/** For which connection, and which of the daemon's configs, the robot has been described. */
let described = "";

async function describeRobot() {
  const wanted = `${store.connections} ${store.status?.generation}`;
  if (!store.status || store.status.state === "setup" || described === wanted) return;
  described = wanted;
  try {
    const robot = await get("robot");
    if (described === wanted) store.robot = robot;
    redraw();
  } catch {
    described = "";
  }
}

/**
 * Reads the events until they end. EventSource would not tell an old token from a dead robot.
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
async function listen(signal) {
  const response = await fetch("/api/events", { signal });
  if (response.status === 401) return publish("locked", null);
  if (!response.ok || !response.body) return publish("offline", null);
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  let unread = "";
  for (let hasHeard = false; ; hasHeard = true) {
    const { value } = await reader.read();
    if (signal.aborted) return;
    // A stream ends in good order when its token is revoked, and the next try tells whether that is why.
    if (!value) return hasHeard ? listen(signal) : publish("offline", null);
    silentTicks = 0;
    const events = (unread + decoder.decode(value, { stream: true })).split("\n\n");
    unread = events.pop() ?? "";
    const latest = events.filter((event) => /^event: ?status$/m.test(event)).pop();
    const data = latest?.match(/^data: ?([^\n]*)/m);
    if (data) publish("online", JSON.parse(data[1]));
    describeRobot();
  }
}

// A browser allows six connections to one host, so hidden tabs give theirs up: a stop must get through.
async function connect() {
  stream.abort();
  stream = new AbortController();
  const { signal } = stream;
  silentTicks = 0;
  if (document.hidden) return publish("connecting", null);
  await listen(signal).catch(() => signal.aborted || publish("offline", null));
  await sleep(RETRY_MS);
  if (!signal.aborted) connect();
}

export function keepInTouch() {
  document.addEventListener("visibilitychange", connect);
  setInterval(() => {
    if (document.hidden || ++silentTicks <= SILENT_TICKS) return;
    publish("offline", null);
    connect();
  }, TICK_MS);
  connect();
}
