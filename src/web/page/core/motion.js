// The stop, and motion that is asked for now and sent later. A stop drops all that still waits.

import { get, post, sleep } from "./api.js";
import { Complaint } from "./failures.js";
import { redraw, store, watch } from "./store.js";

/** A guess at how long somebody can watch a robot go on before needing another way to stop it. */
const CONFIRM_MS = 1000;
const LOOK_EVERY_MS = 50;
/** More would go on moving long after the last tap. */
const MOST_WAITING = 5;

export const stopping = { isUnconfirmed: false };

let confirmations = 0;
/** Counts the stops, and the times that the robot went out of reach. */
let interruptions = 0;
/** The first is under way. @type {(() => Promise<unknown>)[]} */
const waiting = [];

/** @param {boolean} isUnconfirmed */
function setAlarm(isUnconfirmed) {
  stopping.isUnconfirmed = isUnconfirmed;
  redraw();
}

/** It is sent whatever the page believes, and unless the robot confirms it, the person is told. */
export async function stop() {
  interruptions++;
  const before = confirmations;
  const warn = () => confirmations === before && setAlarm(true);
  setTimeout(warn, CONFIRM_MS);
  try {
    await post("stop");
    confirmations++;
    setAlarm(false);
  } catch {
    warn();
  }
}

/** Gives a check, which fails if a stop or an outage has come since now. */
export function unlessStopped() {
  const before = interruptions;
  return () => {
    if (interruptions !== before) throw new Complaint("motion.dropped");
  };
}

export const isMoving = () => waiting.length > 0;

/** The status may still tell of a jog that has just ended, so only a run or a loop rules one out. */
export function canJog() {
  const { status } = store;
  if (status?.state === "busy") return !status.run && !status.loop;
  return status?.state === "idle" || status?.state === "starting" || status?.reason?.error === "jogged";
}

/** Waits until the robot has made a jog, or one step of a paused run. */
async function comeToAHalt() {
  for (;;) {
    const status = await get("status");
    if (status.state !== "busy" || status.waiting) return;
    await sleep(LOOK_EVERY_MS);
  }
}

/**
 * Sends a jog or a step once those before it are made, so that every tap counts.
 * @param {() => Promise<unknown>} send
 * @param {{ replacesWaiting?: boolean }} options For a slider, of which only the latest place matters.
 */
export async function moveInTurn(send, { replacesWaiting = false } = {}) {
  if (replacesWaiting) waiting.splice(1);
  if (waiting.length >= MOST_WAITING || waiting.push(send) > 1) return;
  const check = unlessStopped();
  try {
    for (; waiting.length; waiting.shift()) {
      check();
      await waiting[0]();
      await comeToAHalt();
    }
  } finally {
    waiting.splice(0);
  }
}

/**
 * Gives the record of a run once it has ended, well or badly. It fails if the robot is lost before that.
 * @param {number} id
 * @returns {Promise<Api.RunReport>}
 */
export async function endOf(id) {
  for (;;) {
    if (store.link === "offline" || store.link === "locked") throw new Complaint("motion.lost");
    // The events may still be from before the start, and an answer is not.
    if (store.status && store.status.run?.id !== id) {
      const { run, last_run } = await get("status");
      if (run?.id !== id) return last_run?.id === id ? last_run : get("runs/{id}", id);
    }
    await sleep(LOOK_EVERY_MS);
  }
}

watch((status) => {
  if (!status) interruptions++;
  else if (status.state !== "busy" && stopping.isUnconfirmed) setAlarm(false);
});
