// One stored run in full: how it went, its pictures, and its files.

import { get, runFile } from "../../core/api.js";
import { box, h } from "../../core/dom.js";
import { tellError } from "../../core/failures.js";
import { resource } from "../../core/resources.js";
import { language, nameOf, seconds, t } from "../../core/words.js";
import { aside, buttonLink, card, fold, told } from "../../widgets/controls.js";
import { endingOf, runName } from "../../widgets/run-progress.js";

const SCAN = "scan.png";

/** @param {{ started_unix_s: number }} run */
export const startOf = (run) => new Date(1000 * run.started_unix_s).toLocaleString(language());

/** Nobody knows how long a run lasted that was cut off. @param {{ error: Api.Code | null, ms: number }} run */
export const durationOf = ({ error, ms }) =>
  error === "interrupted" ? "–" : t("unit.seconds", { value: seconds(ms) });

/** @type {(id: number, name: string, alt: string) => Sketch} */
const picture = (id, name, alt) =>
  h("a", { href: runFile(id, name), target: "_blank" }, h("img", { src: runFile(id, name), alt, loading: "lazy" }));

/** @param {Api.StoredRun} run */
function movesOf({ teaching, moves }) {
  const rows = teaching.map(({ name, moves }) => [
    h("dt", { class: "quiet" }, nameOf("stage", name)),
    h("dd", { class: "moves" }, moves || "–"),
  ]);
  return rows.length ? h("dl", {}, rows) : h("p", { class: "moves" }, moves);
}

/** @param {Api.StoredRun} run */
function technicalPart({ id, files, stages, decisions }) {
  const lines = [stages.map(({ name, ms }) => `${name} ${ms} ms`).join(" · "), ...decisions];
  const frames = files.filter((name) => name.endsWith(".jpg"));
  const others = files.filter((name) => name !== SCAN && !frames.includes(name));
  return [
    h(
      "ul",
      { class: "quiet", lang: "en" },
      lines.map((line) => h("li", {}, line)),
    ),
    box(
      "frames",
      frames.map((name) => picture(id, name, name)),
    ),
    box(
      "bar roomy",
      others.map((name) => h("a", { class: "button", href: runFile(id, name), target: "_blank" }, name)),
    ),
  ];
}

/** @param {number} id */
export function record(id) {
  const { value: run, error } = resource(`run ${id}`, () => get("runs/{id}", id));
  const back = buttonLink("all-runs", t("history.all-runs"), "history");
  if (!run) return card("record", "", back, h("p", {}, error ? told(tellError(error)) : t("history.waiting")));
  const facts = [
    startOf(run),
    durationOf(run),
    run.simulated && t("frame.simulated"),
    run.speed_percent && t("run.slowed", { percent: run.speed_percent }),
  ];
  return card(
    "record",
    `${t("history.run", { id })}: ${runName(run)}`,
    box(
      "bar",
      back,
      h(
        "a",
        { id: "download", class: "button", href: `/api/runs/${id}/download`, download: "" },
        t("history.download"),
      ),
    ),
    aside(facts.filter(Boolean).join(" · ")),
    h("p", {}, told(endingOf(run))),
    run.files.includes(SCAN) && picture(id, SCAN, t("correct.photo")),
    movesOf(run),
    fold("record-details", t("history.details"), () => technicalPart(run)),
  );
}
