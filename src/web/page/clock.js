// How a run stands: its time, its stages, its moves, and how it ended.

import { box, el, seconds, setText } from "./dom.js";
import { whyEnded } from "./faults.js";
import { link, watch } from "./link.js";
import { stageBar } from "./stages.js";
import { runName, setWords, stageName } from "./words.js";

/** The daemon's stages, as few enough to name on a phone. @type {Record<string, string>} */
const SHOWN_AS = { scan: "Read", classify: "Read", solve: "Plan", plan: "Plan", execute: "Turn", verify: "Check" };

const timer = el("div", { id: "timer", role: "timer" }, "–");
const title = el("p", { id: "run-title", className: "quiet" });
const verdict = el("p", { id: "verdict", ariaLive: "polite" });
const progress = el("progress", { max: 1, value: 0, ariaLabel: "Progress" });
const moves = el("p", { id: "run-moves", className: "moves" });
const stages = stageBar("stages");
export const clock = box("clock", timer, box("outcome", title, verdict), progress, stages.element, moves);

/** The number of the taught stage that the robot is at. @param {Run} run */
export function lessonAt({ teaching, steps_done }) {
  const at = teaching?.findIndex(({ end_step }) => steps_done < end_step) ?? -1;
  return at < 0 ? (teaching?.length ?? 0) - 1 : at;
}

/** @param {Run} run */
export function taughtNames({ teaching }) {
  let pairs = 0;
  return (teaching ?? []).map(({ name }) => (name === "f2l" ? `Pair ${++pairs} (F2L)` : stageName(name)));
}

/**
 * @param {ReturnType<typeof stageBar>} stages
 * @param {Run | null} run
 */
export function drawStages(stages, run) {
  const job = run?.job ?? "solve";
  const looks = ["solve", "pattern"].includes(job) && link.robot?.cameras.length !== 0;
  const taught = run ? taughtNames(run) : [];
  const work = ["Plan", ...(taught.length ? taught : ["Turn"])];
  const names = ["scan", "calibrate"].includes(job) ? ["Read"] : looks ? ["Read", ...work, "Check"] : work;
  if (!run || (run.outcome && !run.error)) return stages.draw(names, run ? names.length : -1);
  // A record lists the stage that was cut short among the finished ones, as the last.
  const last = SHOWN_AS[run.stage ?? run.stages.at(-1)?.name ?? ""];
  const at = last === "Turn" && taught.length ? names.indexOf("Plan") + 1 + lessonAt(run) : names.indexOf(last);
  stages.draw(names, Math.max(0, at), !run.outcome ? "current" : run.outcome === "stopped" ? "stopped" : "failed");
}

/** @param {Run} run */
function shareDone(run) {
  if (run.outcome && !run.error) return 1;
  if (run.steps.length) return 0.15 + (0.82 * run.steps_done) / run.steps.length;
  return (0.15 * run.faces.filter(Boolean).length) / 6;
}

/** @param {Run} run */
function doing({ job, stage, steps, steps_done }) {
  if (job === "checks") return "the first checks are under way";
  if (stage === "execute") return `step ${Math.min(steps_done + 1, steps.length)} of ${steps.length}`;
  return stage === "verify" ? "checking" : stage === "scan" ? "reading the cube" : "thinking";
}

/** @param {Status | null} status */
export function verdictOn(status) {
  if (!status) return link.state === "connecting" ? "connecting" : "nothing is known of the robot now";
  const { run, last_run: last, paused, loop, state } = status;
  if (run) return paused ? `paused: ${doing(run)}` : doing(run);
  const next = loop ? `. Next: ${loop.job} in ${Math.ceil(loop.in_s)} s` : "";
  if (!last) return next.slice(2) || (state === "idle" ? "put a cube in, and press Solve" : "not ready yet");
  if (last.error) return whyEnded(last) + next;
  return (last.message ? `${last.outcome}; ${last.message}` : last.outcome) + next;
}

watch((status) => {
  const run = status?.run ?? status?.last_run ?? null;
  setText(timer, status ? seconds(run?.ms ?? 0) : "–");
  timer.className = run?.outcome ?? "";
  setText(title, run ? runName(run) + (run.speed_percent ? ` · ${run.speed_percent}%` : "") : "");
  const text = verdictOn(status);
  setWords(verdict, text);
  verdict.classList.toggle("long", text.length > 36);
  progress.value = run ? shareDone(run) : 0;
  const lesson = run && !run.outcome ? run.teaching?.[lessonAt(run)] : undefined;
  setText(moves, lesson?.moves ?? run?.moves ?? "");
  drawStages(stages, run);
});
