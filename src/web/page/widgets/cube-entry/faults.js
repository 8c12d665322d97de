// Says what is wrong with a painted cube, in colours and marks.

import { post } from "../../core/api.js";
import { failureIn } from "../../core/failures.js";
import { list, t } from "../../core/words.js";
import { FACES } from "../cube/colours.js";
import { colourWord } from "../cube/stickers.js";

const IMPOSSIBLE = /** @type {const} */ (["counts", "pieces", "twist", "flip", "parity"]);

/** In which way 54 stickers are no possible cube, if that is what `code` says. @param {Api.Code | null | undefined} code */
export const impossibility = (code) => IMPOSSIBLE.find((kind) => kind === code);

/**
 * What makes a painting no possible cube, if anything. The painting is the first suspect, and the cube the last.
 * @param {Painting} painting
 * @returns {Promise<{ key: Key, fields?: Fields, marked: number[] } | null>}
 */
export async function faultOf({ stickers, palette }) {
  const blank = [...stickers].flatMap((letter, at) => (letter === "." ? [at] : []));
  if (blank.length) return { key: "entry.blanks", fields: { count: blank.length }, marked: blank };
  try {
    await post("tutor", { stickers });
    return null;
  } catch (error) {
    const failure = failureIn(error);
    const kind = impossibility(failure?.error);
    if (!kind) throw error;
    const counts = FACES.map((letter) => ({
      colour: colourWord(letter, palette),
      count: stickers.split(letter).length - 1,
    }));
    const odd = counts.filter(({ count }) => count !== 9).map((fields) => t("entry.count", fields));
    const marked = /** @type {number[]} */ (failure?.stickers ?? []);
    return {
      key: `painted.${odd.length ? "counts" : kind === "counts" ? "pieces" : kind}`,
      fields: { counts: list(odd) },
      marked,
    };
  }
}
