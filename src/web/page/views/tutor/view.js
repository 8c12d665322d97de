// The tutor view: a cube to turn, and a hint to follow.

import { attempt } from "../../core/actions.js";
import { box, h } from "../../core/dom.js";
import { draft } from "../../core/drafts.js";
import { resource } from "../../core/resources.js";
import { redirect } from "../../core/router.js";
import { isOwner, store } from "../../core/store.js";
import { nameOf, t } from "../../core/words.js";
import { aside, button, buttonLink, card, news, stageBar } from "../../widgets/controls.js";
import { correction } from "../../widgets/cube-entry/correction.js";
import { BLANK, cubeEntry } from "../../widgets/cube-entry/entry.js";
import { looksOf } from "../../widgets/cube/colours.js";
import { holdOf } from "../../widgets/cube/stickers.js";
import { adviceOn, diagramOf, markedStickers, movesOf, nextMoves, piecesOf, titleOf, whyOf } from "./hint.js";
import { keypad, moveOf } from "./keypad.js";
import { canUndo, lesson, replace, replan, undo } from "./lesson.js";
import { noteCorrected, robotCard } from "./on-robot.js";
import { goal, options, preferences } from "./options.js";
import { isWrong } from "./plan.js";
import { cube, hinted, inTurn, turn, turning } from "./turning.js";

/** The button lies below the hint, which on a phone is out of sight by then. */
function scramble() {
  document.querySelector("main")?.scrollTo(0, 0);
  return inTurn(() => replace(null));
}

const entered = draft("tutor-cube.1", BLANK);

/** @param {string} move */
const makeMove = (move) => inTurn(() => turn([move]));

// A list that has just been chosen from still has the focus, and must not take these keys for itself.
document.addEventListener("keydown", (event) => {
  if (!document.getElementById("hint") || event.ctrlKey || event.metaKey) return;
  const move = moveOf(event);
  if (!move && event.key !== "Backspace") return;
  event.preventDefault();
  attempt(() => (move ? makeMove(move) : inTurn(undo)));
});

/** @param {Painting} painting */
async function takeCube({ stickers, palette }) {
  await inTurn(() => replace(stickers, palette));
  redirect("tutor");
}

/** @param {Painting} painting */
async function takeCorrected(painting) {
  await takeCube(painting);
  noteCorrected();
  return 0;
}

const entering = () =>
  cubeEntry(entered, {
    title: t("entry.title"),
    advice: t("entry.advice"),
    useLabel: t("entry.use"),
    use: takeCube,
    restart: () => entered.set(BLANK),
    back: "tutor",
  });

/** @param {import("./plan.js").Plan} plan */
function hintCard(plan) {
  const { palette } = lesson();
  const hasStrayed = isWrong(plan);
  const enabled = hinted().length;
  const next = () => inTurn(() => turn(nextMoves(lesson().plan ?? plan)));
  return h(
    "section",
    { id: "hint", class: "card stack", "aria-busy": turning.waiting > 0 },
    box(
      "bar",
      button("undo", t("tutor.undo"), () => inTurn(undo), { enabled: canUndo(), repeats: true }),
      hasStrayed
        ? button("hint-keep", t("tutor.keep-move"), () => inTurn(() => replan()))
        : button("hint-all", t("tutor.whole-hint"), () => inTurn(() => turn(hinted())), { enabled }),
      button("hint-step", t(hasStrayed ? "tutor.turn-back" : "tutor.next"), next, {
        class: "primary",
        enabled,
        repeats: true,
      }),
    ),
    news("advice", adviceOn(plan, palette), hasStrayed ? "warning" : ""),
    keypad(
      plan.states.map(({ move }) => move),
      hinted()[0],
      preferences.now.showsAllKeys,
      makeMove,
    ),
    box(
      "case",
      diagramOf(plan, palette),
      box(
        "",
        h("h2", { id: "case" }, titleOf(plan.hint)),
        h("p", { id: "pieces" }, piecesOf(plan, palette)),
        movesOf(plan),
      ),
    ),
    h("p", { id: "why", class: "quiet" }, whyOf(plan.hint)),
    stageBar(
      "hint-stages",
      plan.hint.stages.map((name) => nameOf("stage", name)),
      lesson().stage,
    ),
  );
}

function practice() {
  const now = lesson();
  if (!now.plan) resource("first lesson", () => inTurn(() => lesson().plan || replan()));
  const looks = looksOf(now.stickers, now.palette, markedStickers(now));
  return box(
    "tutor",
    card(
      "stand",
      "",
      cube.draw(looks, t("tutor.cube")),
      h("p", { id: "tutor-hold", class: "quiet" }, t("tutor.holding", holdOf(now.stickers, now.palette))),
    ),
    box(
      "stack",
      now.plan ? hintCard(now.plan) : aside(t("history.waiting")),
      card(
        "tutor-tools",
        "",
        box(
          "bar",
          button("tutor-scramble", t("run.scramble"), scramble),
          buttonLink("enter", t("entry.title"), "tutor/enter"),
        ),
        goal(),
        options(),
      ),
      isOwner() && store.robot && robotCard(),
    ),
  );
}

/** @type {View} */
export const tutorView = {
  name: "tutor",
  draw([screen]) {
    if (screen === "enter") return entering();
    return screen === "correct" ? correction(t("entry.use"), takeCorrected, "tutor") : practice();
  },
};
