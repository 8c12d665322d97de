// A hint that is being followed. It is kept to its end, as one asked for in mid-algorithm may lead another way.

import { followedBy, inverse, isRotation, quarters } from "../../widgets/cube/notation.js";

/** Somebody who strays further than this is solving in a way of their own. */
const MOST_ASTRAY = 3;

/**
 * @typedef {object} Plan
 * @property {Api.Hint} hint
 * @property {string} start The stickers that the hint is about.
 * @property {Api.CubeAfter[]} states Its moves, each with the stickers that result.
 * @property {Api.Hint} following The hint after the last of them.
 * @property {number} done How many are made.
 * @property {string[]} astray What was turned since then, and is not the next move.
 */

/** Whether a quarter of the next half turn is made, either way round. @param {Plan} plan */
export function isHalfway({ states, done, astray }) {
  const wanted = states[done]?.move;
  return astray.length === 1 && astray[0][0] === wanted?.[0] && quarters(wanted) === 2;
}

/** @param {Plan} plan */
export const isWrong = (plan) => plan.astray.length > 0 && !isHalfway(plan);

/** All that is left to do, beginning with the way back to the plan. @param {Plan} plan */
export function movesLeft(plan) {
  const left = plan.states.slice(plan.done).map(({ move }) => move);
  const [first, ...later] = plan.astray;
  const back = later.map(inverse).reverse();
  if (!first) return left;
  return isHalfway({ ...plan, astray: [first] })
    ? [...back, first, ...left.slice(1)]
    : [...back, inverse(first), ...left];
}

/**
 * The plan after a move, or null if it no longer holds.
 * @param {Plan} plan
 * @param {string} move
 * @returns {Plan | null}
 */
export function after(plan, move) {
  const { states, done } = plan;
  const astray = followedBy(plan.astray, move);
  if (astray.length === 1 && astray[0] === states[done]?.move) return { ...plan, done: done + 1, astray: [] };
  const next = { ...plan, astray };
  // Before the first move, the cube may be held any way.
  const isOnlyHeld = done === 0 && isWrong(next) && astray.every(isRotation);
  return !states.length || isOnlyHeld || astray.length > MOST_ASTRAY ? null : next;
}
