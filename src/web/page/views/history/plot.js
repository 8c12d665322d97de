// Solve times, run by run.

import { h } from "../../core/dom.js";
import { seconds, t } from "../../core/words.js";

const WIDTH = 400;
const HEIGHT = 180;
const MARGIN = { left: 48, right: 14, top: 12, bottom: 12 };

/** @param {Api.Summary[]} runs Solved ones, oldest first. */
export function plot(runs) {
  const longest = Math.max(1, ...runs.map((run) => run.ms / 1000));
  const tick = [1, 2, 5, 10, 20, 50, 100].find((step) => longest <= 4 * step) ?? longest / 4;
  const ticks = Array.from({ length: Math.ceil(longest / tick) + 1 }, (_, at) => at * tick);
  const x = (/** @type {number} */ at) =>
    MARGIN.left + ((WIDTH - MARGIN.left - MARGIN.right) * (at + 0.5)) / runs.length;
  const y = (/** @type {number} */ time) =>
    HEIGHT - MARGIN.bottom - ((HEIGHT - MARGIN.top - MARGIN.bottom) * time) / ticks[ticks.length - 1];
  const rules = ticks.map((value) => [
    h("line", { x1: MARGIN.left, x2: WIDTH - MARGIN.right, y1: y(value), y2: y(value) }),
    h("text", { x: MARGIN.left - 8, y: y(value) + 4, "text-anchor": "end" }, t("unit.seconds", { value })),
  ]);
  const dots = runs.map(({ id, ms }, at) =>
    h("circle", { cx: x(at), cy: y(ms / 1000), r: 4 }, h("title", {}, `${t("history.run", { id })}: ${seconds(ms)}`)),
  );
  const line = h("polyline", { points: runs.map((run, at) => [x(at), y(run.ms / 1000)]).join(" ") });
  return h(
    "svg",
    { id: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": t("history.plot") },
    rules,
    line,
    dots,
  );
}
