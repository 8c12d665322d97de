// The one place that knows whether the robot can be reached. There is a status only while it can.

import { Refusal, get } from "./api.js";
import { pause } from "./dom.js";

/** The daemon sends something every second. Ticks are counted, so that a page that was itself held up blames nobody. */
const SILENT_TICKS = 4;
const TICK_MS = 1000;
const RETRY_MS = 1000;
/** A picture whose connection has died never ends by itself. */
const LONGEST_ROUND_MS = 5000;

const SILENT = "the robot does not answer, and may still be moving; this page keeps trying";
const OLD_LINK = "this link is old, or lacks its token; open the one that `sudo cubebot link` shows on the robot";

export const link = {
  /** @type {"connecting" | "online" | "offline" | "locked"} */
  state: "connecting",
  /** Why it is offline or locked. */
  why: "",
  /** @type {Status | null} */
  status: null,
  /** What the robot has and can do, as last heard. @type {Robot | null} */
  robot: null,
};

/** @type {Set<(status: Status | null) => void>} */
const watchers = new Set();
/** @type {Set<(robot: Robot) => void>} */
const greeters = new Set();

/**
 * Calls `watcher` with every status, and with null when there is none. Gives the function that ends this.
 * @param {(status: Status | null) => void} watcher
 */
export function watch(watcher) {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

/**
 * Calls `greeter` whenever the robot is reached anew. It may have changed meanwhile, so this is the time to load.
 * @param {(robot: Robot) => void} greeter
 */
export const onConnect = (greeter) => void greeters.add(greeter);

/**
 * @param {typeof link.state} state
 * @param {Status | null} status
 */
function publish(state, status, why = "") {
  Object.assign(link, { state, status, why });
  for (const watcher of watchers) {
    // A fault in one view must not pass for a lost connection.
    try {
      watcher(status);
    } catch (error) {
      reportError(error);
    }
  }
}

let stream = new AbortController();
let silentTicks = 0;
/** For which stream, and which of the configs that the daemon has taken up, the robot has been described. */
let described = { stream, generation: -1 };

async function describe() {
  if (!link.status || (described.stream === stream && described.generation === link.status.generation)) return;
  described = { stream, generation: link.status.generation };
  /** @type {Robot | undefined} */
  const robot = await get("robot").catch((error) => {
    if (!(error instanceof Refusal && error.code === "state")) described.stream = new AbortController();
  });
  if (!robot) return;
  link.robot = robot;
  greeters.forEach((greeter) => greeter(robot));
  if (link.status) publish("online", link.status);
}

/**
 * Reads the events until they end. EventSource would not tell an old token from a dead robot.
 * @param {AbortSignal} signal
 */
async function listen(signal) {
  const response = await fetch("/api/events", { signal });
  if (response.status === 401) return publish("locked", null, OLD_LINK);
  if (!response.ok || !response.body) return publish("offline", null, (await response.json()).message);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const { value } = await reader.read();
    if (value === undefined || signal.aborted) throw new Error("the events have ended");
    silentTicks = 0;
    const events = (rest + value).split("\n\n");
    rest = events.pop() ?? "";
    const data = events.findLast((event) => /^event: ?status$/m.test(event))?.match(/^data: ?(.*)$/m);
    if (data) publish("online", JSON.parse(data[1]));
    describe();
  }
}

// A browser allows six connections to one host, so hidden tabs give theirs up: a stop must get through.
async function connect() {
  stream.abort();
  const { signal } = (stream = new AbortController());
  silentTicks = 0;
  if (document.hidden) return publish("connecting", null);
  await listen(signal).catch(() => signal.aborted || publish("offline", null, SILENT));
  await pause(RETRY_MS);
  if (!signal.aborted) connect();
}

export function keepInTouch() {
  document.addEventListener("visibilitychange", connect);
  setInterval(() => {
    if (document.hidden || ++silentTicks <= SILENT_TICKS) return;
    publish("offline", null, SILENT);
    connect();
  }, TICK_MS);
  connect();
}

/**
 * Does `work` again and again, at most every `ms`, while `element` can be seen and the robot reached. After a
 * failure the next round tries again.
 * @param {HTMLElement} element
 * @param {number} ms
 * @param {() => Promise<unknown>} work
 */
export async function whileInSight(element, ms, work) {
  for (;;) {
    const wanted = link.status && link.status.state !== "setup" && element.checkVisibility();
    await Promise.allSettled([wanted && Promise.race([work(), pause(LONGEST_ROUND_MS)]), pause(ms)]);
  }
}
