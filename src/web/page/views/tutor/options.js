// The tutor's choices: the method, the colours, and a cube to come back to.

import { box } from "../../core/dom.js";
import { draft } from "../../core/drafts.js";
import { store } from "../../core/store.js";
import { nameOf, t } from "../../core/words.js";
import { aside, button, checkbox, choice, fold } from "../../widgets/controls.js";
import { FACES, SCHEMES, looksOf } from "../../widgets/cube/colours.js";
import { Cube3D } from "../../widgets/cube/cube3d.js";
import { colourWord } from "../../widgets/cube/stickers.js";
import { lettersOn } from "./hint.js";
import { inColours, lesson, replace, replan } from "./lesson.js";
import { isTied } from "./on-robot.js";
import { cube, hinted, inTurn, turn } from "./turning.js";

const TAUGHT = /** @type {const} */ (["beginner", "cfop"]);
const SCHEME_NAMES = /** @type {const} */ (["western", "japanese"]);

export const preferences = draft("tutor.3", { showsAllKeys: false });
const saved = draft("tutor-saved.1", { stickers: "", palette: SCHEMES.western });
const goalCube = new Cube3D("goal-cube");

/** @param {Partial<import("./lesson.js").Lesson>} choices */
const choose = (choices) => inTurn(() => replan(choices));

async function makeTheCross() {
  while (lesson().plan && lesson().stage === 0) await turn(hinted());
}

function pairChoice() {
  const { plan, palette } = lesson();
  const pairs = (plan?.hint.pairs ?? []).map(({ name, chosen }) => ({
    letters: plan ? lettersOn(plan, name) : "",
    chosen,
  }));
  const options = pairs.map(({ letters }) => [
    letters,
    [...letters].map((letter) => colourWord(letter, palette)).join("–"),
  ]);
  const chosen = pairs.find(({ chosen }) => chosen) ?? pairs[0];
  return chosen && choice("pairs", t("tutor.pair"), options, chosen.letters, (pair) => choose({ pair }));
}

function schemeChoice() {
  const usual = SCHEME_NAMES.find((name) => String(SCHEMES[name]) === String(lesson().palette));
  const schemes = [...SCHEME_NAMES, ...(usual ? [] : /** @type {const} */ (["own"]))].map((name) => [
    name,
    t(`scheme.${name}`),
  ]);
  const change = (/** @type {string} */ name) =>
    choose(inColours(SCHEMES[SCHEME_NAMES.find((known) => known === name) ?? "western"]));
  // The colours are the real cube's, for as long as the robot follows.
  return choice("scheme", t("tutor.scheme"), schemes, usual ?? "own", change, { disabled: isTied(store.status) });
}

export function goal() {
  const { plan, palette } = lesson();
  if (!plan?.hint.next) return null;
  const sides = plan.hint.goal.map((isWanted, at) => (isWanted ? FACES[Math.floor(at / 9)] : ".")).join("");
  return fold("tutor-goal", t("tutor.goal"), () =>
    goalCube.draw(looksOf(lettersOn(plan, sides), palette), t("tutor.goal")),
  );
}

export function options() {
  const { method, cross, palette, stickers, stage } = lesson();
  const methods = TAUGHT.map((name) => [name, nameOf("method", name)]);
  const colours = FACES.map((letter) => [letter, colourWord(letter, palette)]);
  const restore = () => inTurn(() => replace(saved.now.stickers, saved.now.palette));
  return fold("tutor-options", t("run.more"), () => [
    box(
      "bar",
      choice("tutor-method", t("run.method"), methods, method, (name) =>
        choose({ method: TAUGHT.find((known) => known === name) }),
      ),
      choice("cross", t("tutor.cross"), colours, cross, (cross) => choose({ cross })),
    ),
    box("bar", schemeChoice(), pairChoice()),
    checkbox("all-keys", t("tutor.all-keys"), preferences.now.showsAllKeys, (showsAllKeys) =>
      preferences.set({ showsAllKeys }),
    ),
    box(
      "bar",
      button("keep", t("tutor.keep"), () => saved.set({ stickers, palette })),
      button("restore", t("tutor.restore"), restore, { enabled: saved.now.stickers }),
    ),
    box(
      "bar",
      button("hint-cross", t("tutor.make-cross"), () => inTurn(makeTheCross), {
        enabled: hinted().length && stage === 0,
      }),
      button("reset-view", t("tutor.reset-view"), () => cube.resetView()),
    ),
    aside(t("tutor.notation")),
  ]);
}
