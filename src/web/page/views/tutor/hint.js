// Tells a lesson's plan: the case, the pieces that it is about, and what to do next.

import { classes, h } from "../../core/dom.js";
import { list, nameOf, t } from "../../core/words.js";
import { FACES, centreOn, looksOf } from "../../widgets/cube/colours.js";
import { PIECES } from "../../widgets/cube/geometry.js";
import { isRotation, meaningOf } from "../../widgets/cube/notation.js";
import { colourWord, holdOf } from "../../widgets/cube/stickers.js";
import { drawDiagram } from "./diagram.js";
import { isHalfway, isWrong, movesLeft } from "./plan.js";

/** @typedef {import("./lesson.js").Lesson} Lesson */
/** @typedef {import("./plan.js").Plan} Plan */

/** More pieces than this are a layer, and are not named one by one. */
const MOST_NAMED = 2;

/** The letters of each piece that a plan is about. @param {Plan} plan */
const subjectOf = ({ hint, start }) =>
  PIECES.filter((piece) => hint.subject.includes(piece[0])).map((piece) => piece.map((at) => start[at]).sort());

/** Where the stickers of those pieces are now. @param {Lesson} lesson */
export function markedStickers({ plan, stickers }) {
  const wanted = plan ? subjectOf(plan).map(String) : [];
  return PIECES.filter((piece) => wanted.includes(String(piece.map((at) => stickers[at]).sort()))).flat();
}

/**
 * @param {Plan} plan
 * @param {Palette} palette
 */
export function piecesOf(plan, palette) {
  const pieces = subjectOf(plan);
  if (pieces.length > MOST_NAMED) return t("tutor.marked-pieces");
  const named = pieces.map((letters) => {
    const colours = letters.map((letter) => colourWord(letter, palette)).join("–");
    return t(letters.length === 3 ? "tutor.corner" : "tutor.edge", { colours });
  });
  return named.length ? t("tutor.find", { pieces: list(named) }) : "";
}

/** CFOP's cases go by the numbers and letters that cubers use in every language. @param {Api.Hint} hint */
export function titleOf({ next, case: name }) {
  if (!next) return t("outcome.solved");
  if (!name) return nameOf("stage", next);
  const short = name.match(/^(F2L \d+|OLL \d+)|^(\w+) perm$/);
  return short ? (short[1] ?? `PLL ${short[2]}`) : nameOf("case", name);
}

/** @param {Api.Hint} hint */
export function whyOf({ next, family }) {
  if (!next) return "";
  return family ? nameOf("why", family) : t(next === "cross" ? "tutor.why-cross" : "tutor.why-last-turn");
}

/**
 * Hints name sides, and this gives the letter of the centre that was on each.
 * @param {Plan} plan
 * @param {string} sides
 */
export const lettersOn = ({ start }, sides) =>
  [...sides].map((side) => (FACES.includes(side) ? centreOn(start, side) : side)).join("");

/** @type {(plan: Plan, palette: Palette) => Content} */
export const diagramOf = (plan, palette) =>
  plan.hint.diagram && drawDiagram(plan.hint.diagram, looksOf(lettersOn(plan, plan.hint.diagram.stickers), palette));

/** @param {Plan} plan */
export function movesOf({ states, done }) {
  const tokens = states.map(({ move }, at) => [
    h("span", { class: classes(at < done && "made", at === done && "next") }, move),
    " ",
  ]);
  return h("p", { id: "hint-moves", class: "moves" }, tokens);
}

/** Turns of the whole cube that follow each other are one thing to do. @param {Plan} plan */
export function nextMoves(plan) {
  const left = movesLeft(plan);
  const end = left.findIndex((move) => !isRotation(move));
  return left.slice(0, plan.astray.length ? 1 : Math.max(1, end < 0 ? left.length : end));
}

/**
 * @param {Plan} plan
 * @param {Palette} palette
 */
export function adviceOn(plan, palette) {
  const moves = nextMoves(plan);
  const [move] = moves;
  if (!move) return t("tutor.solved");
  const wanted = plan.states[plan.done].move;
  if (isHalfway(plan)) return t("tutor.halfway", { wanted, move });
  if (isWrong(plan)) return t("tutor.wrong", { made: plan.astray.join(" "), wanted, move });
  if (isRotation(move)) return t("tutor.hold", holdOf(plan.states[plan.done + moves.length - 1].stickers, palette));
  return `${move}: ${meaningOf(move)} ${t(`purpose.${plan.hint.purposes[plan.done]}`)}`;
}
