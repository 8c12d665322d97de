// Changes to the tutor's cube are made one after the other, however fast they are asked for, and shown as they come.

import { Complaint } from "../../core/failures.js";
import { unlessStopped } from "../../core/motion.js";
import { redraw } from "../../core/store.js";
import { looksOf } from "../../widgets/cube/colours.js";
import { Cube3D } from "../../widgets/cube/cube3d.js";
import { lesson, make } from "./lesson.js";
import { movesLeft } from "./plan.js";

/** One move by itself, one of several, and one while more taps are waiting. */
const TURN_MS = { alone: 240, inSeries: 170, hurried: 70 };

export const cube = new Cube3D("tutor-cube", true);
export const turning = { waiting: 0, isRobotAtWork: false };

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {() => unknown} change */
export function inTurn(change) {
  if (turning.isRobotAtWork) return Promise.reject(new Complaint("refused.busy"));
  turning.waiting++;
  const done = queue.then(change).finally(() => {
    turning.waiting--;
    redraw();
  });
  queue = done.catch(() => {});
  redraw();
  return done;
}

/**
 * No change is taken meanwhile: it would be made on another cube than it was meant for.
 * @param {(check: () => void) => unknown} work Is given a check that fails if a stop has come since.
 */
export function withRobot(work) {
  const check = unlessStopped();
  const done = inTurn(() => work(check));
  turning.isRobotAtWork = true;
  return done.finally(() => (turning.isRobotAtWork = false));
}

/** @param {string[]} moves */
export async function turn(moves) {
  const usualMs = moves.length > 1 ? TURN_MS.inSeries : TURN_MS.alone;
  await make(moves, (move, stickers) =>
    cube.turn([move], looksOf(stickers, lesson().palette), turning.waiting > 1 ? TURN_MS.hurried : usualMs),
  );
}

/** What is left of the hint, beginning with the way back to it. */
export function hinted() {
  const { plan } = lesson();
  return plan ? movesLeft(plan) : [];
}
