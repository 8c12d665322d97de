// Says what is wrong with a cube in colours and marks. The daemon's letters and numbers are shown nowhere here.

import { Refusal, post } from "./api.js";
import { FACES, colourName } from "./colours.js";

/** @type {Record<string, string>} */
const LAWS = {
  twist: "a corner is twisted",
  flip: "an edge is the wrong way round",
  parity: "two pieces have changed places",
};

/** Whether the daemon found 54 stickers to be no possible cube. @param {Refusal} refusal */
export const isImpossible = ({ code }) => ["counts", "pieces"].includes(code) || code in LAWS;

/** @param {Painting} painting */
function miscounts({ stickers, palette }) {
  const counts = FACES.map((letter) => ({ letter, count: stickers.split(letter).length - 1 }));
  const odd = counts.filter(({ count }) => count !== 9);
  return odd.map(({ letter, count }) => `${count} ${colourName(letter, palette)}`).join(", ");
}

/**
 * What makes a painting no possible cube, if anything. The painting is the first suspect, and the cube the last.
 * @param {Painting} painting
 * @returns {Promise<{ text: string, marked: number[] } | null>}
 */
export async function faultOf(painting) {
  try {
    await post("tutor", { stickers: painting.stickers });
    return null;
  } catch (error) {
    if (!(error instanceof Refusal) || !isImpossible(error)) throw error;
    const [marked, counts] = [error.stickers, miscounts(painting)];
    const compare = `Compare ${marked.length ? "the marked stickers" : "each face"} with your cube.`;
    const text = LAWS[error.code]
      ? `As painted, ${LAWS[error.code]}. ${compare} Only if all match was it put together wrongly.`
      : `${counts ? `Each colour needs nine stickers, but there are ${counts}` : "No cube has such pieces"}. ${compare}`;
    return { text, marked };
  }
}

/**
 * The scan of a run that was refused over its colours, for a person to put right.
 * @param {Run | null} run
 * @returns {Painting | null}
 */
export function refusedScan(run) {
  const isAboutColours = ["unsure", "counts", "pieces", ...Object.keys(LAWS)].includes(run?.error ?? "");
  if (!run?.cube || !run.colours || !isAboutColours || run.job === "calibrate") return null;
  const { id, cube, faces } = run;
  const scan = { id, cube, faces, bySpots: Boolean(run.pictures?.length) };
  return { stickers: cube, palette: run.colours, marked: run.doubtful, scan };
}

/**
 * Why a run did not go to its end.
 * @param {RunSummary} run
 */
export function whyEnded({ error, message, pictures }) {
  // Corner cameras cannot tell two swapped pieces from a cube that lies a quarter turn round.
  if (error === "parity" && pictures?.length) return message ?? "";
  if (error === "pieces")
    return "the robot read pieces that no cube has; some stickers were misread, or the cube slipped";
  if (error === "counts") return "the robot saw one face twice; check that the cube does not slip";
  if (LAWS[error ?? ""])
    return `as the robot read it, ${LAWS[error ?? ""]}; check the scan before you take the cube apart`;
  return (message ?? "")
    .replace(/the colours do not settle one cube at stickers [^;]*/, "the robot is unsure of some stickers")
    .replace(/ at the spots of [^;]*/, " in view");
}
