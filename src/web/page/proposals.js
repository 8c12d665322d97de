// The two runs that propose settings: one times the steps, and one finds the speed. A proposal is kept until the
// next, as the robot tells only of its last run.

import { action, agrees, review } from "./actions.js";
import { post } from "./api.js";
import { afterSaving, config, onConfig, saveConfig, valueAt } from "./config.js";
import { box, el } from "./dom.js";
import { draft } from "./drafts.js";
import { whyEnded } from "./faults.js";
import { link, watch } from "./link.js";
import { inWords } from "./words.js";

const SLIPPED =
  "it went on until something slipped, so the fault is expected. Square the cube, put the joints at rest, and press Reset.";
const RISK = "the robot will go faster and faster, until its camera sees the cube slip. Stay by it, and by Stop.";

/** @typedef {Pick<Run, "id" | "started_unix_s" | "proposal" | "decisions"> & { failure: string }} Result */

/** @param {[string, number]} entry */
const inUnits = ([key, value]) =>
  key === "robot.speed_percent" ? `${value}% speed` : `${key.split(".").at(-1)} ${value} ms`;
/** @param {Result["proposal"]} proposal */
const listed = (proposal) =>
  Object.entries(proposal ?? {})
    .map(inUnits)
    .join(", ");

/** @param {[string, number]} entry */
const isOnFile = ([key, value]) => valueAt(config.now?.values, key) === value;

/**
 * @param {"measure" | "tune"} job
 * @param {string} label
 * @param {string} about
 */
function proposalPanel(job, label, about) {
  const kept = draft(`${job}.1`, { result: /** @type {Result | null} */ (null) });
  const list = el("ul", { id: `${job}-result`, className: "proposal", role: "status", tabIndex: 0 });
  const entries = () => Object.entries(kept.now.result?.proposal ?? {});
  let drawn = "";

  /** Each with its class. @returns {string[][]} */
  function lines() {
    const [{ result }, run, state] = [kept.now, link.status?.run, link.status?.state];
    if (run?.job === job) return [["lead", listed(run.proposal) ? `trying ${listed(run.proposal)}` : "at work"]];
    if (!result) return [["", about]];
    if (result.failure) return [["bad", `nothing to propose: ${result.failure}`]];
    return [
      ["lead", `proposed: ${listed(result.proposal)}`],
      ["", entries().every(isOnFile) ? afterSaving() : "not saved yet."],
      ...(job === "tune" && state === "fault" ? [["bad", SLIPPED]] : []),
      ...result.decisions.map((text) => ["", text]),
    ];
  }

  function draw() {
    if (drawn === JSON.stringify(lines())) return;
    drawn = JSON.stringify(lines());
    list.replaceChildren(...lines().map(([className, text]) => el("li", { className }, ...inWords(text))));
  }

  watch((status) => {
    const [run, { result }] = [status?.last_run, kept.now];
    if (run?.job === job && (run.id !== result?.id || run.started_unix_s !== result.started_unix_s)) {
      const { id, started_unix_s, proposal, decisions, error } = run;
      kept.set({
        result: { id, started_unix_s, proposal: error ? {} : proposal, decisions, failure: error ? whyEnded(run) : "" },
      });
      review();
    }
    draw();
  });
  onConfig(draw);

  async function start() {
    if (job === "measure" || (await agrees(RISK, label))) await post(job);
  }
  const save = () => saveConfig({ changes: kept.now.result?.proposal });
  const isUnsaved = (/** @type {Status} */ { state }) => state !== "busy" && !entries().every(isOnFile);
  return box(
    "column",
    box(
      "bar",
      action(label, start, { id: job }, ({ state }) => state === "idle"),
      action("Save", save, { id: `${job}-save`, className: "primary snug" }, isUnsaved),
    ),
    list,
  );
}

export const measurePanel = proposalPanel(
  "measure",
  "Measure the step times",
  "with a cube in it, the robot times each kind of step, so that it can plan the fastest solve. It leaves the cube as it was.",
);
export const tunePanel = proposalPanel(
  "tune",
  "Find the speed",
  "with a cube in it, the robot repeats some turns, a little faster each time, while its camera watches. It proposes a speed safely below the first sign of trouble.",
);
tunePanel.classList.add("for-face", "for-spots");
