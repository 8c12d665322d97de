// The kiosk view, for a projector: a large clock, the cube, and what an owner needs on a day with visitors.

import { action } from "./actions.js";
import { get, post } from "./api.js";
import { drawStages, lessonAt, taughtNames, verdictOn } from "./clock.js";
import { button, choice, tabs } from "./controls.js";
import { box, el, seconds, setText } from "./dom.js";
import { kept } from "./drafts.js";
import { createCameraViews } from "./camera-views.js";
import { createFollower } from "./follower.js";
import { leaderboard, loadLeaderboard } from "./leaderboard.js";
import { link, onConnect, watch } from "./link.js";
import { createRace, visitorsClock } from "./race.js";
import { stageBar } from "./stages.js";
import { invite, loadInvitation, visitorsPanel } from "./visitors.js";
import { METHODS, runName, setWords } from "./words.js";

const timer = el("div", { id: "kiosk-timer", className: "big-time", role: "timer" });
const billing = el("p", { id: "kiosk-title", className: "billing" });
const headline = el("p", { id: "kiosk-headline", className: "headline" });
const stages = stageBar("kiosk-stages");
const [best, count] = ["kiosk-best", "kiosk-count"].map((id) => el("dd", { id }, "–"));
let [visible, lastId] = [false, 0];

async function loadTotals() {
  /** @type {Totals} */
  const totals = await get("totals");
  setText(best, totals.best_ms === null ? "–" : `${seconds(totals.best_ms)} s`);
  setText(count, `${totals.solved}`);
}

// The strip tells of an outage, and its end loads again.
function load() {
  if (!visible || !link.robot) return;
  Promise.allSettled([loadTotals(), loadLeaderboard(), link.robot.role === "owner" && loadInvitation()]);
}
onConnect(load);

/** @param {Status | null} status */
function headlineOf(status) {
  const { run, loop } = status ?? {};
  if (loop && !run) return `next: ${loop.job} in ${loop.in_s} s`;
  const lesson = run?.stage === "execute" && !status?.paused && run.teaching?.[lessonAt(run)];
  return run && lesson ? `${taughtNames(run)[lessonAt(run)]}: ${lesson.moves}` : verdictOn(status);
}

watch((status) => {
  const run = status?.run ?? status?.last_run ?? null;
  setText(timer, status ? seconds(run?.ms ?? 0) : "–");
  timer.dataset.outcome = run?.outcome ?? "";
  setText(billing, run ? runName(run) : "Robot");
  const text = headlineOf(status);
  setWords(headline, text);
  headline.style.setProperty("--letters", `${text.length}`);
  drawStages(stages, run);
  if (!status?.last_run || status.last_run.id === lastId) return;
  lastId = status.last_run.id;
  load();
});

/** @param {Status} status */
const isIdle = ({ state }) => state === "idle";
const methodList = (/** @type {string} */ id) => kept(choice(id, "Method", Object.entries(METHODS)));
const scrambleButton = (/** @type {string} */ id) => action("Scramble", () => post("scramble"), { id }, isIdle);

function solvePanel() {
  const method = methodList("kiosk-method");
  const solve = () => post("solve", { method: method.value });
  return box(
    "bar",
    method,
    scrambleButton("kiosk-scramble"),
    action("Solve", solve, { id: "kiosk-solve", className: "primary" }, isIdle),
  );
}

function loopPanel() {
  const method = methodList("loop-method");
  const pause = kept(el("input", { id: "loop-pause", type: "number", min: 0, max: 600, value: 5, required: true }));
  const moves = kept(el("input", { id: "loop-moves", type: "number", min: 1, max: 500, placeholder: "any" }));
  function startOrEnd() {
    if (link.status?.loop) return post("loop/end");
    if (!pause.validity.valid) throw new Error("the pause is a whole number of seconds, up to 600");
    if (!moves.validity.valid) throw new Error("a scramble has 1 to 500 moves; leave it empty for a random cube");
    return post("loop", {
      method: method.value,
      pause_s: pause.valueAsNumber,
      moves: moves.valueAsNumber || undefined,
    });
  }
  const go = action(
    "Start loop",
    startOrEnd,
    { id: "loop", className: "primary" },
    (status) => status.loop || isIdle(status),
  );
  watch((status) => setText(go, status?.loop ? "End loop" : "Start loop"));
  /** @type {(label: string, input: HTMLElement) => HTMLElement} */
  const field = (label, input) => el("label", { className: "inset" }, el("small", {}, label), input);
  return box("bar for-owner", method, field("Pause, s", pause), field("Moves", moves), go);
}

const fillScreen = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();

const screen = box(
  "screen kiosk",
  box("racers", box("racer", billing, timer, headline), visitorsClock),
  stages.element,
  box("show", createFollower("kiosk-cube"), createCameraViews("kiosk")),
  box(
    "aside",
    el(
      "dl",
      { className: "records" },
      box("", el("dt", {}, "Best time"), best),
      box("", el("dt", {}, "Solved"), count),
    ),
    leaderboard,
    invite,
  ),
  box(
    "kiosk-controls",
    tabs("kiosk-tabs", {
      Solve: solvePanel(),
      Race: createRace(methodList("race-method"), scrambleButton("race-scramble")),
      Loop: loopPanel(),
      Visitors: visitorsPanel,
    }),
    button("Full screen", fillScreen, { id: "full-screen", hidden: !document.fullscreenEnabled }),
  ),
);

/** @type {View} */
export const kioskView = {
  name: "kiosk",
  title: "Kiosk",
  screens: [screen],
  show(now) {
    visible = now;
    load();
  },
};
