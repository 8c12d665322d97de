// Has the robot follow the tutor's lesson. What lies in the robot is the daemon's to know: the page keeps only the
// revision at which the lesson has last agreed with it.

import { Refusal, get } from "./api.js";
import { SCHEMES, namesOf } from "./colours.js";
import { draft } from "./drafts.js";
import { whyEnded } from "./faults.js";
import { runToEnd } from "./jobs.js";
import { lesson, replace } from "./lesson.js";
import { link } from "./link.js";

export const TOUCHED = "the real cube may have been turned since; take it over again";
const NOT_GIVEN = "this robot has no camera, and does not know its cube; enter the cube under Run first";

const tie = draft("lesson-on-robot.1", {
  revision: /** @type {number | null} */ (null),
  /** The run that is making some moves, until they have been made here too. */
  pending: /** @type {{ id: number, moves: string[] } | null} */ (null),
});

/** @param {CubeStatus} cube */
const paletteOf = ({ colours }) => colours ?? SCHEMES.western;

export const wasTakenOver = () => tie.now.revision !== null;

/**
 * Whether the robot still has the lesson's cube. A letter must mean the same colour to both, though each look finds
 * another shade of it.
 * @param {Status} status
 */
export const isTied = ({ cube }) =>
  Boolean(cube.held) &&
  cube.revision === tie.now.revision &&
  String(namesOf(paletteOf(cube))) === String(namesOf(lesson().palette));

/** Whether the lesson's cube has been turned since the robot last followed. @param {Status} status */
export const isAhead = ({ cube }) => cube.held !== lesson().stickers;

/** Makes the robot's cube the tutor's, after a scan where there is a camera. Gives that run if it has failed. */
export async function takeOver() {
  const run = link.robot?.cameras.length ? await runToEnd("scan") : null;
  if (run?.error) return run;
  /** @type {Status} */
  const { cube } = await get("status");
  if (!cube.held) throw new Error(run ? TOUCHED : NOT_GIVEN);
  await replace(cube.held, paletteOf(cube));
  tie.set({ revision: cube.revision, pending: null });
  return null;
}

/** Whether the robot has made moves that the lesson has yet to make, as after a reload. @param {Status} status */
export const isBehind = ({ cube }) => Boolean(tie.now.pending && cube.run === tie.now.pending.id);

/**
 * Makes here the moves that the robot has made for this lesson.
 * @param {Status} status
 * @param {(moves: string[]) => Promise<unknown>} makeHere
 */
export async function catchUp(status, makeHere) {
  const { pending } = tie.now;
  if (!pending || !isBehind(status)) return;
  await makeHere(pending.moves);
  tie.set({ revision: status.cube.revision, pending: null });
}

/**
 * If the lesson is ahead, the robot catches up with it. Otherwise it makes the `hinted` moves, and only then are they
 * made here.
 * @param {string[]} hinted
 * @param {(moves: string[]) => Promise<unknown>} makeHere
 * @param {() => void} check Has the last word before the robot is asked.
 */
export async function makeOnRobot(hinted, makeHere, check) {
  /** @type {Status} */
  const status = await get("status");
  if (!isTied(status)) throw new Refusal({ error: "state", message: TOUCHED });
  check();
  const moves = isAhead(status) ? [] : hinted;
  const request = { moves: moves.join(" "), from: lesson().stickers, revision: status.cube.revision };
  const run = await runToEnd("moves", request, (id) => tie.set({ pending: { id, moves } }));
  if (run.error) throw new Error(`the robot did not finish (${whyEnded(run)}); take the cube over again`);
  await catchUp(await get("status"), makeHere);
}
