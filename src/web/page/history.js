// The history view: totals, a plot of solve times, and the stored runs. The run that is open stays open.

import { Refusal, get } from "./api.js";
import { button } from "./controls.js";
import { box, el, seconds, settle } from "./dom.js";
import { draft } from "./drafts.js";
import { link, onConnect, watch } from "./link.js";
import { report } from "./messages.js";
import { plot } from "./plot.js";
import { describeRun, startOf } from "./record.js";
import { METHODS, runName } from "./words.js";

const totals = el("tbody");
const chart = el("div", { id: "plot" });
const list = el("ol", { id: "runs" });
const details = el("div", { id: "run-details", tabIndex: -1 });
const download = el("a", { id: "download", className: "button absent", download: "" }, "Download the record");

/** The run that the user has opened, or 0. */
const opened = draft("history.1", { id: 0 });
/** The run whose details are shown, or on their way. */
let shownId = 0;
/** @type {RunSummary[]} */
let runs = [];
let visible = false;

/** @param {number} id */
async function showDetails(id) {
  if (id === shownId) return;
  shownId = id;
  markShown();
  details.replaceChildren();
  download.classList.add("absent");
  const run = await get(`runs/${id}`).catch((error) => {
    if (id === shownId) shownId = 0;
    throw error;
  });
  if (id !== shownId) return;
  details.replaceChildren(...describeRun(run));
  Object.assign(download, { href: `/api/runs/${id}/download` }).classList.remove("absent");
}

function markShown() {
  for (const row of list.querySelectorAll("button")) row.ariaCurrent = String(row.value === String(shownId));
}

/** On a phone the open run takes the whole screen. @param {number} id */
function open(id) {
  opened.set({ id });
  const wasListed = list.checkVisibility();
  screen.classList.toggle("reading", id > 0);
  if (wasListed === list.checkVisibility()) return;
  settle(screen);
  const row = [...list.querySelectorAll("button")].find(({ value }) => value === String(shownId));
  (id ? details : row)?.focus({ preventScroll: true });
}

/** @param {RunSummary} run */
function item(run) {
  const row = button("", () => (open(run.id), showDetails(run.id)), { value: String(run.id) });
  row.append(
    el("span", {}, runName(run), el("small", {}, `Run ${run.id} · ${startOf(run)}`)),
    el("span", { className: `badge ${run.outcome}` }, run.outcome ?? ""),
    el("span", {}, `${seconds(run.ms)} s`),
  );
  return el("li", {}, row);
}

/** Rows that are there already stay, and with them the focus. @param {RunSummary[]} latest */
function listRuns(latest) {
  const added = latest.length - runs.length;
  const isLonger = runs.length && added >= 0 && JSON.stringify(latest.slice(added)) === JSON.stringify(runs);
  if (runs.length && latest[0]?.id !== runs[0].id) settle(list);
  if (isLonger) list.prepend(...latest.slice(0, added).map(item));
  else list.replaceChildren(...latest.map(item));
  runs = latest;
  markShown();
}

/**
 * @param {string} name
 * @param {Tally} tally
 */
function totalRow(name, { solves, solved, mean_ms, best_ms }) {
  const times = [mean_ms, best_ms].map((ms) => el("td", {}, solved && ms ? `${seconds(ms)} s` : "–"));
  return el("tr", {}, el("th", { scope: "row" }, name), el("td", {}, `${solved} of ${solves}`), ...times);
}

function drawPlot() {
  const solved = runs.filter((run) => run.outcome === "solved").reverse();
  const none = el("p", { className: "quiet" }, "The times of solves will be plotted here.");
  if (chart.clientWidth)
    chart.replaceChildren(solved.length ? plot(solved, chart.clientWidth, chart.clientHeight) : none);
}

async function load() {
  /** @type {[RunSummary[], Totals]} */
  const [latest, all] = await Promise.all([get("runs"), get("totals")]);
  const methods = Object.entries(all.methods).map(([method, tally]) => totalRow(METHODS[method] ?? method, tally));
  totals.replaceChildren(totalRow("All", all), ...methods);
  listRuns(latest);
  drawPlot();
  if (!runs.some(({ id }) => id === opened.now.id)) open(0);
  const id = opened.now.id || shownId || runs[0]?.id;
  if (id) await showDetails(id);
}

let loading = Promise.resolve();
function refresh() {
  if (!visible || !link.status || link.status.state === "setup") return;
  loading = loading.then(load).catch((error) => {
    report(error);
    if (error instanceof Refusal && error.code === "offline") lastId = -1;
  });
}

let lastId = 0;
watch((status) => {
  if (!status || (status.last_run?.id ?? 0) === lastId) return;
  lastId = status.last_run?.id ?? 0;
  refresh();
});
onConnect(refresh);
new ResizeObserver(drawPlot).observe(chart);

const head = el("tr", {}, ...["Method", "Solved", "Mean", "Best"].map((name) => el("th", { scope: "col" }, name)));
const csv = el("a", { id: "export", href: "/api/runs.csv", download: "runs.csv" }, "Export as CSV");
const screen = box(
  "screen history",
  box("figures card", el("table", { id: "totals" }, el("thead", {}, head), totals), chart),
  box("listing card", box("heading", el("h2", {}, "Runs"), csv), list),
  box(
    "record card",
    box(
      "bar",
      button("‹ All runs", () => open(0), { id: "all-runs", className: "snug" }),
      download,
    ),
    details,
  ),
);
screen.classList.toggle("reading", opened.now.id > 0);

/** @type {View} */
export const historyView = {
  name: "history",
  title: "History",
  screens: [screen],
  show(now) {
    visible = now;
    // Whoever comes back without having opened a run is shown the newest.
    if (visible && !opened.now.id) shownId = 0;
    refresh();
  },
};
