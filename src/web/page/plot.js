// Solve times, run by run.

import { seconds, svg } from "./dom.js";

const MARGIN = { left: 44, right: 14, top: 12, bottom: 24 };

/**
 * @param {RunSummary[]} runs Solved ones, oldest first.
 * @param {number} width
 * @param {number} height
 */
export function plot(runs, width, height) {
  const longest = Math.max(1, ...runs.map((run) => run.ms / 1000));
  const tick = [1, 2, 5, 10, 20, 50, 100].find((step) => longest <= 4 * step) ?? longest / 4;
  const ticks = Array.from({ length: Math.ceil(longest / tick) + 1 }, (_, at) => at * tick);
  /** @param {number} at */
  const x = (at) => MARGIN.left + ((width - MARGIN.left - MARGIN.right) * (at + 0.5)) / runs.length;
  /** @param {number} time */
  const y = (time) => height - MARGIN.bottom - ((height - MARGIN.top - MARGIN.bottom) * time) / ticks[ticks.length - 1];
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `The times of ${runs.length} solves` },
    ...ticks.flatMap((time) => [
      svg("line", { x1: MARGIN.left, x2: width - MARGIN.right, y1: y(time), y2: y(time) }),
      svg("text", { x: MARGIN.left - 8, y: y(time) + 4, "text-anchor": "end" }, `${time} s`),
    ]),
    ...[...new Set([0, runs.length - 1])].map((at) =>
      svg(
        "text",
        { x: x(at), y: height - 6, "text-anchor": runs.length > 8 && at ? "end" : "middle" },
        `run ${runs[at].id}`,
      ),
    ),
    svg("polyline", { points: runs.map((run, at) => [x(at), y(run.ms / 1000)]).join(" ") }),
    ...runs.map((run, at) =>
      svg("circle", { cx: x(at), cy: y(run.ms / 1000), r: 4 }, svg("title", {}, `Run ${run.id}: ${seconds(run.ms)} s`)),
    ),
  );
}
