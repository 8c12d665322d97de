// The tutor's cube, its plan and its past. A change is made whole or not at all, and outlasts a reload.

import { post } from "../../core/api.js";
import { draft } from "../../core/drafts.js";
import { FACES, SCHEMES, SOLVED, namesOf } from "../../widgets/cube/colours.js";
import { after } from "./plan.js";

/** Each takes about 5 kB of the browser's storage. */
const MOST_UNDOS = 100;

/**
 * @typedef {object} Lesson
 * @property {string} stickers
 * @property {Palette} palette
 * @property {Api.Method} method
 * @property {string} cross The letter of its colour.
 * @property {string | null} pair The letters of the F2L pair that the user chose.
 * @property {import("./plan.js").Plan | null} plan
 * @property {number} stage The furthest that following the hints has led.
 */

/** @type {Lesson} */
const FIRST = {
  stickers: SOLVED,
  palette: SCHEMES.western,
  method: "beginner",
  cross: "U",
  pair: null,
  plan: null,
  stage: 0,
};

const kept = draft("lesson.2", {
  lesson: FIRST,
  /** Each earlier lesson. @type {Lesson[]} */
  undos: [],
});

export const lesson = () => kept.now.lesson;
export const canUndo = () => kept.now.undos.length > 0;

/** @param {Lesson} next */
function commit(next) {
  const undos = lesson().plan ? [...kept.now.undos, lesson()].slice(-MOST_UNDOS) : [];
  kept.set({ lesson: next, undos });
}

/**
 * @param {Lesson} about
 * @param {Api.TutorQuestion} question
 */
const ask = ({ stickers, method, cross, pair }, question = {}) =>
  post("tutor", { stickers, method, cross, pair, whole: true, ...question });

/**
 * `base` with a plan for `hint`. All of its states are asked for at once, so following it waits for no network.
 * @param {Lesson} base
 * @param {Api.Hint} hint
 * @param {number} leastStage
 * @returns {Promise<Lesson>}
 */
async function planned(base, hint, leastStage = 0) {
  const { states, hint: following } = hint.next
    ? await ask(base, { moves: `${hint.setup} ${hint.algorithm}` })
    : { states: [], hint };
  const stage = Math.max(leastStage, hint.next ? hint.stages.indexOf(hint.next) : hint.stages.length);
  return { ...base, stage, plan: { hint, start: base.stickers, states, following, done: 0, astray: [] } };
}

/**
 * @param {Lesson} before
 * @param {string} move
 * @returns {Promise<Lesson>}
 */
async function turned(before, move) {
  const plan = before.plan && after(before.plan, move);
  if (plan && !plan.astray.length) {
    const next = { ...before, plan, stickers: plan.states[plan.done - 1]?.stickers ?? plan.start };
    return plan.done < plan.states.length ? next : planned(next, plan.following, before.stage);
  }
  const { stickers, hint } = await ask(before, { moves: move });
  return plan && hint.next ? { ...before, stickers, plan } : planned({ ...before, stickers }, hint);
}

/**
 * Makes moves as one change.
 * @param {string[]} moves
 * @param {(move: string, stickers: string) => Promise<unknown>} show Is given each move, with the stickers after it.
 */
export async function make(moves, show) {
  let next = lesson();
  const states = [];
  for (const move of moves) {
    next = await turned(next, move);
    states.push({ move, stickers: next.stickers });
  }
  if (moves.length) commit(next);
  for (const { move, stickers } of states) await show(move, stickers);
}

/**
 * Plans anew for the cube as it is, perhaps by other choices.
 * @param {Partial<Lesson>} choices
 */
export async function replan(choices = {}) {
  const base = { ...lesson(), ...choices };
  commit(await planned(base, (await ask(base)).hint));
}

/**
 * Takes another cube, or with null a random one. The cross keeps its colour.
 * @param {string | null} stickers
 * @param {Palette} palette
 */
export async function replace(stickers, palette = lesson().palette) {
  const base = { ...lesson(), ...inColours(palette), pair: null };
  const answer = await ask(base, { stickers, scramble: !stickers });
  commit(await planned({ ...base, stickers: answer.stickers }, answer.hint));
}

/** @param {Palette} palette */
export function inColours(palette) {
  const { cross, palette: before } = lesson();
  const name = namesOf(before)[FACES.indexOf(cross)];
  return { palette, cross: FACES[namesOf(palette).indexOf(name)] };
}

/** Goes back by one change. It needs no network. */
export function undo() {
  const { undos } = kept.now;
  if (undos.length) kept.set({ lesson: undos[undos.length - 1], undos: undos.slice(0, -1) });
}
