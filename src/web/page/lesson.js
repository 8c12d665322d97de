// The tutor's cube, its plan and its past. A change is made whole or not at all, and outlasts a reload.

import { post } from "./api.js";
import { FACES, SCHEMES, SOLVED, colourName, namesOf } from "./colours.js";
import { draft } from "./drafts.js";
import { inverse } from "./notation.js";
import { after } from "./plan.js";

/** Each takes about 4 kB of the browser's storage. */
const MOST_UNDOS = 100;

/**
 * @typedef {object} Lesson
 * @property {string} stickers
 * @property {Palette} palette
 * @property {string} method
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

const kept = draft("lesson.1", {
  lesson: FIRST,
  /** Each earlier lesson, and the moves made since; null if the cube was replaced. @type {{ lesson: Lesson, moves: string[] | null }[]} */
  undos: [],
});

export const lesson = () => kept.now.lesson;
export const canUndo = () => kept.now.undos.length > 0;

/**
 * @param {Lesson} next
 * @param {string[] | null} moves
 */
function commit(next, moves) {
  const undos = lesson().plan ? [...kept.now.undos, { lesson: lesson(), moves }].slice(-MOST_UNDOS) : [];
  kept.set({ lesson: next, undos });
}

/**
 * @param {Lesson} about
 * @param {object} question
 * @returns {Promise<TutorAnswer>}
 */
const ask = ({ stickers, method, cross, pair }, question = {}) =>
  post("tutor", { stickers, method, cross, pair, ...question });

/**
 * `base` with a plan for `hint`. All of its states are asked for at once, so following it waits for no network.
 * @param {Lesson} base
 * @param {Hint} hint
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
 * Makes moves as one change, and gives the stickers after each.
 * @param {string[]} moves
 */
export async function make(moves) {
  let next = lesson();
  const states = [];
  for (const move of moves) {
    next = await turned(next, move);
    states.push({ move, stickers: next.stickers });
  }
  if (moves.length) commit(next, moves);
  return states;
}

/**
 * Plans anew for the cube as it is, perhaps by other choices.
 * @param {Partial<Lesson>} choices
 */
export async function replan(choices = {}) {
  const base = { ...lesson(), ...choices };
  commit(await planned(base, (await ask(base)).hint), []);
}

/**
 * Takes another cube, or with null a random one. The cross keeps its colour.
 * @param {string | null} stickers
 * @param {Palette} palette
 */
export async function replace(stickers, palette = lesson().palette) {
  const base = { ...lesson(), ...inColours(palette), pair: null };
  const answer = await ask(base, { stickers, scramble: !stickers });
  commit(await planned({ ...base, stickers: answer.stickers }, answer.hint), null);
}

/** @param {Palette} palette */
export function inColours(palette) {
  const { cross, palette: before } = lesson();
  const name = colourName(cross, before);
  return { palette, cross: FACES[namesOf(palette).indexOf(name)] };
}

/** Goes back by one change, and gives the moves that this takes. */
export function undo() {
  const last = kept.now.undos.at(-1);
  if (!last) return [];
  const back = last.moves && last.moves.map(inverse).reverse();
  kept.set({ lesson: last.lesson, undos: kept.now.undos.slice(0, -1) });
  return back ?? [];
}
