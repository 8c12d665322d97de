// The tutor view: a cube to turn, a hint to follow, and the controls for both.

import { Refusal } from "./api.js";
import { FACES, SCHEMES, colourName, looksOf } from "./colours.js";
import { button, checkbox, choice, command, enable, setOptions, showScreen, tabs } from "./controls.js";
import { Cube3D, onSolvedPiece } from "./cube3d.js";
import { box, el, sentence, setText } from "./dom.js";
import { draft } from "./drafts.js";
import { refusedScan, whyEnded } from "./faults.js";
import { figures, hintCard, pairs, showHint, whyPanel } from "./hint.js";
import { createKeypad, moveOf } from "./keypad.js";
import { canUndo, inColours, lesson, make, replace, replan, undo } from "./lesson.js";
import { link, onConnect, watch } from "./link.js";
import { report, told } from "./messages.js";
import { createPainter } from "./painter.js";
import { isWrong, movesLeft } from "./plan.js";
import { TOUCHED, catchUp, isAhead, isBehind, isTied, makeOnRobot, takeOver, wasTakenOver } from "./lesson-on-robot.js";
import { unlessStopped } from "./stop.js";
import { METHODS, setWords } from "./words.js";

/** @type {Record<string, string>} */
const TO_FRONT = { U: "x'", R: "y", D: "x", L: "y'", B: "y2" };

const cube = new Cube3D({ id: "tutor-cube", name: "The cube to practise on", labelled: true });
const prefs = draft("tutor.2", {
  marksSolved: true,
  saved: /** @type {{ stickers: string, palette: Palette } | null} */ (null),
});

let visible = false;
let queue = Promise.resolve();
let waiting = 0;
let robotIsAtIt = false;
let wasCutShort = false;
/** A scan that the robot refused at a take-over. @type {{ painting: Painting, why: string } | null} */
let refused = null;

/**
 * Makes changes one after the other, however fast they are asked for.
 * @param {() => unknown} change
 */
function inTurn(change) {
  if (robotIsAtIt) return Promise.reject(new Error("wait until the robot has finished"));
  screen.ariaBusy = String(++waiting > 0);
  const done = queue.then(() => ((wasCutShort = false), change()));
  const finish = () => {
    screen.ariaBusy = String(--waiting > 0);
    draw();
  };
  queue = done.then(finish, finish);
  return done;
}

/**
 * No change is taken meanwhile: it would be made on another cube than it was meant for.
 * @param {(check: () => void) => unknown} work
 */
function withRobot(work) {
  const check = unlessStopped();
  const done = inTurn(() => (check(), work(check)));
  robotIsAtIt = true;
  drawRobot();
  return done.finally(() => ((robotIsAtIt = false), drawRobot()));
}

/** @param {string[]} moves */
async function turn(moves) {
  for (const { move, stickers } of await make(moves)) {
    await cube.turn([move], looksOf(stickers, lesson().palette), waiting > 1 ? 70 : moves.length > 1 ? 170 : 240);
  }
}

async function turnBack() {
  const moves = undo();
  if (moves.length === 1) await cube.turn(moves, looksOf(lesson().stickers, lesson().palette), 170);
}

function hinted() {
  const { plan } = lesson();
  return plan ? movesLeft(plan) : [];
}

function wentWrong() {
  const { plan } = lesson();
  return plan !== null && isWrong(plan);
}

async function scan() {
  const run = await takeOver();
  const painting = refusedScan(run);
  refused = run && painting && { painting, why: whyEnded(run) };
  if (run) throw new Error(whyEnded(run));
}

/** @param {() => void} check */
async function stepOnRobot(check) {
  await makeOnRobot(hinted(), turn, check).catch((error) => {
    wasCutShort = !(error instanceof Refusal && error.code === "state");
    throw error;
  });
}

/**
 * @param {string} id
 * @param {string} label
 * @param {() => unknown} change
 */
const action = (id, label, change, className = "") => button(label, () => inTurn(change), { id, className });

/**
 * @param {HTMLSelectElement} list
 * @param {(value: string) => Partial<import("./lesson.js").Lesson>} choices
 */
function chooses(list, choices) {
  const choose = told((/** @type {string} */ value) => inTurn(() => replan(choices(value))));
  list.addEventListener("change", () => choose(list.value));
  return list;
}

const next = action("hint-step", "Next move", () => turn(hinted().slice(0, 1)), "primary");
const whole = action("hint-all", "Whole hint", () => (wentWrong() ? replan() : turn(hinted())));
const back = action("undo", "Undo", turnBack);
const wholeCross = action("hint-cross", "Do the cross", async () => {
  while (lesson().plan && lesson().stage === 0) await turn(hinted());
});
const save = action("keep", "Save", () =>
  prefs.set({ saved: { stickers: lesson().stickers, palette: lesson().palette } }),
);
const restore = action(
  "restore",
  "Restore",
  () => prefs.now.saved && replace(prefs.now.saved.stickers, prefs.now.saved.palette),
);
const painter = createPainter(
  ({ stickers, palette }) => inTurn(() => replace(stickers, palette)),
  () => showScreen(screen, paint),
);
const paint = button("Paint", () => painter.open(), { id: "paint" });
const keypad = createKeypad((move) => inTurn(() => turn([move])));

const method = chooses(
  choice(
    "tutor-method",
    "Method",
    ["beginner", "cfop"].map((name) => [name, METHODS[name]]),
  ),
  (method) => ({ method }),
);
const cross = chooses(choice("cross", "Colour of the cross"), (cross) => ({ cross }));
const scheme = chooses(choice("scheme", "Colour scheme"), (name) => inColours(SCHEMES[name] ?? lesson().palette));
const marks = el("input", { id: "mark-solved", checked: prefs.now.marksSolved });
marks.addEventListener("change", () => (prefs.set({ marksSolved: marks.checked }), draw()));

const canStep = (/** @type {Status} */ status) =>
  status.state === "idle" && isTied(status) && (hinted().length || isAhead(status));
const onRobot = command("Do it on the robot", () => withRobot(stepOnRobot), { id: "hint-robot" }, canStep);
const correct = button("Correct", () => refused && painter.open(refused.painting, refused.why), {
  id: "correct-take-over",
  className: "absent snug",
});
const robotNote = el("p", { id: "robot-note", className: "note", role: "status" });

function robotNews() {
  if (robotIsAtIt) return "the robot is at work";
  if (refused) return "the scan was refused. Correct it to follow the lesson by hand, or take over again.";
  if (!wasTakenOver()) return "take over the cube in the robot, and the robot can make each hint.";
  if (link.status && !isTied(link.status)) return TOUCHED;
  return link.status && isAhead(link.status)
    ? "your cube is ahead, and the robot will catch up first."
    : "the robot has this cube.";
}

function drawRobot() {
  setWords(robotNote, robotNews());
  enable(onRobot, link.status && canStep(link.status));
  correct.classList.toggle("absent", !refused);
  // The colours are the real cube's, for as long as the robot follows.
  scheme.disabled = Boolean(link.status && isTied(link.status));
}

function draw() {
  const now = lesson();
  const [[move], solved] = [hinted(), onSolvedPiece(now.stickers)];
  cube.draw(looksOf(now.stickers, now.palette, (at) => marks.checked && Boolean(move) && solved[at]));
  showHint(now, wasCutShort);
  keypad.highlight(move);
  setText(next, wentWrong() ? "Turn back" : "Next move");
  setText(whole, wentWrong() ? "Keep it" : "Whole hint");
  for (const control of [next, whole]) enable(control, move);
  enable(wholeCross, move && now.stage === 0);
  enable(back, canUndo());
  enable(restore, prefs.now.saved);
  const usual = Object.keys(SCHEMES).find((name) => String(SCHEMES[name]) === String(now.palette));
  setOptions(scheme, [["western", "Western"], ["japanese", "Japanese"], ...(usual ? [] : [["real", "As scanned"]])]);
  setOptions(
    cross,
    FACES.map((letter) => [letter, `${sentence(colourName(letter, now.palette))} cross`]),
  );
  [method.value, cross.value, scheme.value] = [now.method, now.cross, usual ?? "real"];
  drawRobot();
}

const fronts = Object.entries(TO_FRONT).map(([face, move]) =>
  button(face, () => inTurn(() => turn([move])), { ariaLabel: `Bring ${face} to the front` }),
);
const panels = tabs("tutor-tabs", {
  Keys: keypad.element,
  Why: whyPanel,
  Cube: box(
    "rows",
    box("bar", paint, save, restore),
    box(
      "bar",
      wholeCross,
      button("Reset view", () => cube.resetView(), { id: "reset-view" }),
    ),
    box("bar fronts", el("span", { className: "quiet" }, "To the front"), ...fronts),
  ),
  Method: box(
    "rows",
    box("bar", method, cross),
    box(
      "bar",
      chooses(pairs, (pair) => ({ pair })),
      scheme,
    ),
    checkbox(marks, "Mark solved pieces"),
  ),
  Robot: box(
    "rows robot for-owner",
    box(
      "bar",
      command("Take over the cube", () => withRobot(scan), { id: "take-over" }),
      onRobot,
    ),
    box("bar", robotNote, correct),
  ),
});
const actions = box(
  "bar actions",
  action("tutor-scramble", "Scramble", () => ((refused = null), replace(null))),
  back,
  whole,
  next,
);
const screen = box(
  "screen tutor",
  box("stand card", cube.element, figures),
  box("teacher card", hintCard, actions),
  panels,
);
screen.ariaBusy = "false";

document.addEventListener("keydown", (event) => {
  if (!visible || screen.hidden || event.ctrlKey || event.metaKey || event.target instanceof HTMLSelectElement) return;
  const move = moveOf(event);
  if (!move && event.key !== "Backspace") return;
  event.preventDefault();
  told(inTurn)(move ? () => turn([move]) : turnBack);
});

function begin() {
  if (visible && link.status && !lesson().plan) inTurn(() => lesson().plan || replan()).catch(report);
}
onConnect(begin);
watch((status) => {
  if (status && isBehind(status) && !robotIsAtIt && !waiting) inTurn(() => catchUp(status, turn)).catch(report);
  drawRobot();
});
draw();

/** @type {View} */
export const tutorView = {
  name: "tutor",
  title: "Tutor",
  screens: [screen, painter.element],
  show(now) {
    visible = now;
    if (visible && painter.wasOpen()) painter.open();
    begin();
  },
};
