// Ties the tutor's cube to the one in the robot, for as long as nothing else has touched that.

import { Refusal, get } from "./api.js";
import { draft } from "./drafts.js";
import { whyEnded } from "./faults.js";
import { runToEnd } from "./jobs.js";
import { ahead, levelWithReal, replace } from "./lesson.js";
import { followedBy } from "./notation.js";

export const TOUCHED = "the real cube may have been turned since; take it over again";

/** The tutor's latest run, and how that left the cube. */
const tie = draft("real.1", { id: 0, lying: /** @type {string | null} */ (null) });

/**
 * Whether the robot has the cube as the tutor left it. It forgets how the cube lies at a jog, a stop or a restart.
 * @param {Status} status
 */
export const isTied = ({ run, last_run, lying }) =>
  Boolean(ahead() && lying && lying === tie.now.lying && !run && last_run?.id === tie.now.id);

/** @param {Run} run */
function tieTo({ id, lying }) {
  tie.set({ id, lying });
  levelWithReal();
}

/** Scans the real cube, and makes it the tutor's if that went well. Gives the run. */
export async function takeOver() {
  const run = await runToEnd("scan");
  if (run.error) return run;
  await replace(run.lying ?? run.cube, run.colours ?? undefined);
  tieTo(run);
  return run;
}

/**
 * Has the robot catch up with the tutor's cube, and make `moves`. Only then are they made here.
 * @param {string[]} moves
 * @param {(moves: string[]) => Promise<unknown>} makeHere
 * @param {() => void} check Has the last word before the robot is asked.
 */
export async function makeOnRobot(moves, makeHere, check) {
  if (!isTied(await get("status"))) throw new Refusal({ error: "state", message: TOUCHED });
  check();
  const all = moves.reduce(followedBy, ahead() ?? []);
  const run = all.length ? await runToEnd("moves", { moves: all.join(" ") }) : null;
  if (run?.error) throw new Error(`the robot did not finish (${whyEnded(run)}); take the cube over again`);
  await makeHere(moves);
  if (run) tieTo(run);
}
