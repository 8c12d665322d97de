// Shows a lesson's plan: the stage and its goal, the case, the moves, and what to do next.

import { FACES, centreOn, colourName, looksOf } from "./colours.js";
import { choice, setOptions } from "./controls.js";
import { Cube3D } from "./cube3d.js";
import { drawDiagram } from "./diagram.js";
import { box, el, sentence, setText } from "./dom.js";
import { meaningOf, split } from "./notation.js";
import { isHalfway, isWrong, movesLeft } from "./plan.js";
import { stageBar } from "./stages.js";
import { setWords, stageName } from "./words.js";

/** @typedef {import("./plan.js").Plan} Plan */

const PARTWAY = "These moves are the end of a longer algorithm, and all that is needed from here.";
const NOTATION =
  "A letter turns a face a quarter clockwise: `U` up, `D` down, `L` left, `R` right, `F` front, `B` back. With `'` it " +
  "goes the other way, and with `2` half round. Small letters take two layers, `M` `E` `S` a middle one, and `x` `y` " +
  "`z` the whole cube. On a keyboard, Shift turns back, Alt takes two layers, and Backspace undoes.";

const goal = new Cube3D({ id: "goal-cube", name: "The goal of this stage" });
const diagram = el("div", { id: "diagram" });
const caseFigure = el("figure", {}, diagram, el("figcaption", {}, "Case"));
const stages = stageBar("hint-stages");
const title = el("h2", { id: "case" });
const moves = el("p", { id: "hint-moves", className: "moves" });
const advice = el("p", { id: "advice", className: "note", role: "status" });
const why = el("p", { id: "why" });
const notation = el("p", { className: "quiet" });
setWords(notation, NOTATION);

export const pairs = choice("pairs", "Pair to solve next");
export const figures = box("aids", el("figure", {}, goal.element, el("figcaption", {}, "Goal")), caseFigure);
export const hintCard = box("hint", stages.element, title, moves, advice);
export const whyPanel = box("why", why, notation);

/** @type {{ hint?: Hint, palette?: Palette, view?: string }} */
let drawn = {};

/**
 * Draws what stays the same while a plan is followed.
 * @param {Plan} plan
 * @param {Palette} palette
 */
function drawPlan({ hint, start, states }, palette) {
  /** Hints name sides; this is the colour of the centre on one. @param {string} side */
  const colourOn = (side) => (FACES.includes(side) ? centreOn(start, side) : side);
  goal.draw(
    looksOf(hint.goal.map((wanted, at) => (wanted ? colourOn(FACES[Math.floor(at / 9)]) : ".")).join(""), palette),
  );
  // While the goal has nothing on top but a centre, there is more to see from below.
  const fromBelow = hint.goal.slice(0, 9).filter(Boolean).length <= 1;
  const view = `${hint.next} ${fromBelow}`;
  if (drawn.view !== view) goal.resetView(fromBelow ? 26 : undefined);
  drawn = { hint, palette, view };

  // The case and its reason are about a whole algorithm, so they would mislead about a mere end.
  const shown = hint.partway ? null : hint.diagram;
  caseFigure.classList.toggle("absent", !shown);
  if (shown) diagram.replaceChildren(drawDiagram(shown, looksOf([...shown.stickers].map(colourOn).join(""), palette)));
  setText(title, !hint.next ? "Solved" : hint.partway ? "A short cut" : (hint.case ?? stageName(hint.next)));
  setText(why, hint.partway ? PARTWAY : hint.why);
  const setup = split(hint.setup).length;
  moves.replaceChildren(
    ...states.map(({ move }, at) => el("span", { className: at < setup ? "setup" : "", title: meaningOf(move) }, move)),
  );

  const open = hint.pairs.map(({ name, chosen }) => ({ letters: [...name].map(colourOn), chosen }));
  const options = open.map(({ letters }) => [
    letters.join(""),
    sentence(letters.map((letter) => colourName(letter, palette)).join(", ")),
  ]);
  setOptions(pairs, options.length ? options : [["", "No F2L pair"]]);
  pairs.selectedIndex = Math.max(
    0,
    open.findIndex(({ chosen }) => chosen),
  );
  pairs.disabled = !options.length;
}

/** @param {Plan} plan */
function adviceOn(plan) {
  const [next] = movesLeft(plan);
  if (!next) return "The cube is solved. Scramble it, or paint your own.";
  const wanted = plan.states[plan.done].move;
  if (isHalfway(plan)) return `That was half of \`${wanted}\`. Make \`${next}\` once more.`;
  if (isWrong(plan))
    return `\`${plan.astray.join(" ")}\` was not the move; the hint has \`${wanted}\`. Turn it back with \`${next}\`, or keep it for a new hint.`;
  return `\`${next}\` ${sentence(meaningOf(next))}. ${plan.hint.reasons[plan.done] ?? ""}`;
}

let scrolling = 0;

/**
 * @param {import("./lesson.js").Lesson} lesson
 * @param {boolean} wasCutShort Whether the robot began these moves, and did not finish.
 */
export function showHint({ plan, palette, stage }, wasCutShort) {
  if (!plan) return;
  if (drawn.hint !== plan.hint || drawn.palette !== palette) drawPlan(plan, palette);
  stages.draw(plan.hint.stages.map(stageName), stage, wasCutShort ? "stopped" : "current");
  [...moves.children].forEach((token, at) => {
    token.classList.toggle("made", at < plan.done);
    token.classList.toggle("next", at === plan.done);
  });
  setWords(advice, adviceOn(plan));
  advice.classList.toggle("bad", isWrong(plan));
  cancelAnimationFrame(scrolling);
  scrolling = requestAnimationFrame(() => {
    const next = moves.children[plan.done];
    if (next instanceof HTMLElement) moves.scrollLeft = next.offsetLeft - moves.clientWidth / 2;
  });
}
