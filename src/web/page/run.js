// The run view: what the robot sees, how the run stands, and the commands.

import { LiveCamera } from "./camera.js";
import { clock } from "./clock.js";
import { FACES, SCHEMES, looksOf } from "./colours.js";
import { createCommands, startSolve } from "./commands.js";
import { button, showScreen } from "./controls.js";
import { createCorrection } from "./correct.js";
import { box } from "./dom.js";
import { refusedScan } from "./faults.js";
import { createFollower } from "./follower.js";
import { createGiving } from "./give.js";
import { link, watch } from "./link.js";
import { createNet } from "./net.js";
import { SpotCameras } from "./spots.js";

const net = createNet("run-net");
const correction = createCorrection(startSolve, () => showScreen(screen, correct));
const giving = createGiving(() => showScreen(screen, give));

/**
 * Once the cube is read, its colours; before, each face as it was sampled.
 * @param {Run | null} run
 * @returns {Look[]}
 */
function netLooks(run) {
  if (run?.cube && run.colours) return looksOf(run.cube, run.colours, (at) => run.doubtful.includes(at));
  return FACES.flatMap((_, side) =>
    Array.from({ length: 9 }, (_, cell) => ({ rgb: run?.faces[side]?.colours?.[cell] ?? null })),
  );
}

/** A robot with no camera solves the cube that it knows, and asks for one when it knows none. */
function solve() {
  if (link.robot?.cameras.length !== 0) return startSolve();
  const cube = link.status?.cube;
  return cube?.lying ? startSolve(undefined, cube.revision) : showScreen(giving.element);
}

// The editors open only when asked to: a screen that came by itself would come under a finger.
const correct = button("Correct the scan", () => (correction.prepare(), showScreen(correction.element)), {
  id: "correct",
  className: "primary absent for-face for-spots",
});
const give = button("Enter your cube", () => showScreen(giving.element), { id: "give", className: "for-none" });

const cameras = [new LiveCamera("run-camera").element, new SpotCameras("run-spots").element];
const sights = box(
  "sights card",
  createFollower("run-cube"),
  box("cameras for-face for-spots", ...cameras, net.element),
  giving.picture,
  correct,
  give,
);
const screen = box("screen run", sights, box("controls card", clock, createCommands(solve)));

watch((status) => {
  // Between runs the net shows the cube as it lies now, or else a scan that was refused.
  const cube = status?.cube;
  const refused = status?.last_run && refusedScan(status.last_run) ? status.last_run : null;
  net.draw(cube?.lying ? looksOf(cube.lying, cube.colours ?? SCHEMES.western) : netLooks(status?.run ?? refused));
  correct.classList.toggle("absent", !correction.isWanted());
});

/** @type {View} */
export const runView = { name: "run", title: "Run", screens: [screen, correction.element, giving.element] };
