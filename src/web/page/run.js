// The run view: what the robot sees, how the run stands, and the commands.

import { LiveCamera } from "./camera.js";
import { clock } from "./clock.js";
import { FACES, looksOf } from "./colours.js";
import { createCommands, startSolve } from "./commands.js";
import { button, showScreen } from "./controls.js";
import { createCorrection } from "./correct.js";
import { box } from "./dom.js";
import { createFollower } from "./follower.js";
import { createGiving } from "./give.js";
import { link, watch } from "./link.js";
import { createNet } from "./net.js";
import { SpotCameras } from "./spots.js";
import { unlessStopped } from "./stop.js";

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

async function solve() {
  if (link.robot?.cameras.length !== 0) return startSolve();
  const check = unlessStopped();
  const given = await giving.checked();
  check();
  return given ? startSolve(given.stickers) : showScreen(giving.element);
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
  box("eyes for-face for-spots", ...cameras, net.element),
  giving.picture,
  correct,
  give,
);
const screen = box("screen run", sights, box("desk card", clock, createCommands(solve)));

watch((status) => {
  net.draw(netLooks(status?.run ?? status?.last_run ?? null));
  correct.classList.toggle("absent", !correction.isWanted());
});

/** @type {View} */
export const runView = { name: "run", title: "Run", screens: [screen, correction.element, giving.element] };
