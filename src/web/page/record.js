// One stored run in full: how it went, its pictures, and its files.

import { runFile } from "./api.js";
import { box, el, seconds } from "./dom.js";
import { whyEnded } from "./faults.js";
import { inWords, runName, stageName } from "./words.js";

/** @param {RunSummary} run */
export const startOf = (run) =>
  new Date(1000 * run.started_unix_s).toLocaleString([], { dateStyle: "short", timeStyle: "short" });

/**
 * @param {number} id
 * @param {string} name
 */
function picture(id, name) {
  const [href, isScan] = [runFile(id, name), name === "scan.png"];
  const alt = isScan ? "The scan, with what each sticker was read as" : `Frame ${name}`;
  const image = el("a", { href, target: "_blank" }, el("img", { src: href, alt, loading: "lazy" }));
  return el("figure", { className: isScan ? "whole" : "" }, image, el("figcaption", {}, isScan ? alt : name));
}

/** @param {Run} run */
function movesOf({ teaching, moves }) {
  if (!teaching?.length) return el("p", { className: "moves" }, moves ?? "");
  const rows = teaching.map(({ name, moves }) => [
    el("dt", {}, stageName(name)),
    el("dd", { className: "moves" }, moves || "–"),
  ]);
  return el("dl", {}, ...rows.flat());
}

/** @param {Run & { files: string[] }} run */
export function describeRun(run) {
  const { id, files } = run;
  const frames = files.filter((name) => /\.(jpg|png)$/.test(name) && name !== "scan.png").sort();
  const others = files.filter((name) => !/\.(jpg|png)$/.test(name));
  const facts = [startOf(run), run.simulated && "simulated", run.speed_percent && `at ${run.speed_percent}% speed`];
  return [
    el("h2", {}, `Run ${id}: ${runName(run)}`),
    el("p", { className: "quiet" }, facts.filter(Boolean).join(" · ")),
    el(
      "p",
      {},
      ...inWords(
        run.error ? whyEnded(run) : `${run.outcome} in ${seconds(run.ms)} s${run.message ? `; ${run.message}` : ""}`,
      ),
    ),
    files.includes("scan.png") ? picture(id, "scan.png") : "",
    movesOf(run),
    el("p", { className: "quiet" }, run.stages.map((stage) => `${stage.name}\u00a0${stage.ms}\u00a0ms`).join(" · ")),
    el("ul", { className: "quiet" }, ...run.decisions.map((decision) => el("li", {}, ...inWords(decision)))),
    box("frames", ...frames.map((name) => picture(id, name))),
    box("files", ...others.map((name) => el("a", { href: runFile(id, name), target: "_blank" }, name))),
  ];
}
