// The history view: totals, a plot of solve times, and the stored runs.

import { box, h } from "../../core/dom.js";
import { read } from "../../core/resources.js";
import { nameOf, seconds, t } from "../../core/words.js";
import { aside, card } from "../../widgets/controls.js";
import { runName } from "../../widgets/run-progress.js";
import { plot } from "./plot.js";
import { durationOf, record, startOf } from "./record.js";

/** @type {(name: string, tally: Api.Tally) => Sketch} */
function totalRow(name, { solves, solved, mean_ms, best_ms }) {
  const times = [mean_ms, best_ms].map((ms) => h("td", {}, ms ? t("unit.seconds", { value: seconds(ms) }) : "–"));
  return h("tr", {}, h("th", { scope: "row" }, name), h("td", {}, `${solved} / ${solves}`), times);
}

/** @param {Api.Totals} totals */
function totalsTable(totals) {
  const heads = [t("run.method"), t("history.solved"), t("history.mean"), t("history.best")];
  const methods = Object.entries(totals.methods).map(([method, tally]) => totalRow(nameOf("method", method), tally));
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      heads.map((name) => h("th", { scope: "col" }, name)),
    ),
  );
  return h("table", { id: "totals" }, head, h("tbody", {}, totalRow(t("history.all"), totals), methods));
}

/** @param {Api.Summary} run */
function item(run) {
  const outcome = run.error === "interrupted" ? "interrupted" : (run.outcome ?? "done");
  const about = h("small", { class: "quiet" }, `${t("history.run", { id: run.id })} · ${startOf(run)}`);
  const content = [
    h("span", {}, runName(run), about),
    h("span", { class: `badge ${run.outcome}` }, t(`outcome.${outcome}`)),
    durationOf(run),
  ];
  return h("li", { key: run.id }, h("a", { href: `#history/${run.id}` }, content));
}

/** @type {View} */
export const historyView = {
  name: "history",
  isForOwner: true,
  draw([id]) {
    if (id) return record(Number(id));
    const totals = read("totals");
    const runs = read("runs");
    if (!totals || !runs) return aside(t("history.waiting"));
    const solved = runs.filter((run) => run.outcome === "solved" && !run.came_solved).reverse();
    return box(
      "columns",
      card(
        "figures",
        t("history.totals"),
        totalsTable(totals),
        solved.length ? plot(solved) : aside(t("history.no-plot")),
      ),
      card(
        "listing",
        t("history.runs"),
        h("a", { id: "export", class: "button", href: "/api/runs.csv", download: "runs.csv" }, t("history.export")),
        runs.length ? h("ol", { id: "runs", class: "plain" }, runs.map(item)) : aside(t("history.none")),
      ),
    );
  },
};
