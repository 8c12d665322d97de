// Flat pictures of stickers: one, a face, and the unfolded cube.

import { box, classes, h } from "../../core/dom.js";
import { t } from "../../core/words.js";
import { FACES, centreOn, hex, isDark, nameOfLook, namesOf } from "./colours.js";

const SIDES = /** @type {const} */ (["up", "right", "front", "down", "left", "back"]);

/** @param {number} side In the order URFDLB. */
export const sideName = (side) => t(`side.${SIDES[side]}`);

/**
 * The word for the colour that a letter has.
 * @param {string} letter
 * @param {Palette} palette
 */
export const colourWord = (letter, palette) => t(`colour.${namesOf(palette)[FACES.indexOf(letter)]}`);

/**
 * The words for the colours of the centres on top and in front.
 * @param {string} stickers
 * @param {Palette} palette
 */
export const holdOf = (stickers, palette) => ({
  top: colourWord(centreOn(stickers, "U"), palette),
  front: colourWord(centreOn(stickers, "F"), palette),
});

/**
 * What makes an element look like a sticker. Its initial shows for those who have asked for that.
 * @param {Look} look
 */
export function stickerProperties(look, className = "") {
  const name = nameOfLook(look);
  return {
    class: classes("sticker", className, look.marked && "marked", look.rgb && isDark(look.rgb) && "dark"),
    style: { "background-color": look.rgb ? hex(look.rgb) : "" },
    "data-colour": name,
    "data-initial": name && t(`initial.${name}`),
  };
}

/** @param {Look} look */
export function stickerName(look) {
  const name = nameOfLook(look);
  return name ? t(`colour.${name}`) : t("colour.none");
}

/** @param {Look[]} looks Nine. */
export const face = (looks) =>
  h(
    "span",
    { class: "face" },
    looks.map((look) => h("span", stickerProperties(look))),
  );

/**
 * The unfolded cube. With `choose`, its faces are buttons.
 * @param {string} id
 * @param {Look[]} looks
 * @param {{ chosen: number, choose(side: number): void }} [choosing]
 */
export function net(id, looks, choosing) {
  const sides = FACES.map((letter, side) => {
    const nine = looks.slice(9 * side, 9 * side + 9);
    const own = { class: `side side-${letter}`, "aria-label": `${sideName(side)}: ${nine.map(stickerName).join(" ")}` };
    const role = choosing
      ? { type: "button", "aria-pressed": side === choosing.chosen, onclick: () => choosing.choose(side) }
      : { role: "img" };
    return h(choosing ? "button" : "div", { ...own, ...role }, face(nine));
  });
  return h("div", { id }, box("net", sides));
}
