// Flat pictures of stickers: one face, the unfolded net, and the brush that paints them.

import { FACES, nameOfLook, namesOf, paint } from "./colours.js";
import { button } from "./controls.js";
import { box, el } from "./dom.js";

const CELLS = ["top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right"];

/**
 * Nine stickers. With `onTap`, they are buttons.
 * @param {(cell: number) => void} [onTap]
 */
export function faceGrid(onTap) {
  const cells = CELLS.map((_, cell) =>
    onTap ? button("", () => onTap(cell), { className: "sticker" }) : el("span", { className: "sticker", role: "img" }),
  );
  return {
    element: box("face", ...cells),
    cells,
    /** @param {Look[]} looks */
    draw(looks) {
      looks.forEach((look, cell) => {
        paint(cells[cell], look);
        const label = `${CELLS[cell]}: ${nameOfLook(look) || "unseen"}${look.marked ? ", in doubt" : ""}`;
        if (cells[cell].ariaLabel !== label) cells[cell].ariaLabel = label;
      });
    },
  };
}

/**
 * The unfolded cube, as large as fits. With `onTap`, its faces are buttons.
 * @param {string} id
 * @param {(side: number) => void} [onTap]
 */
export function createNet(id, onTap) {
  const grids = FACES.map(() => faceGrid());
  const faces = FACES.map((face, side) => {
    const element = onTap ? button("", () => onTap(side)) : el("div", { role: "group" });
    Object.assign(element, { className: `side side-${face}`, ariaLabel: `Face ${face}` }).append(grids[side].element);
    return element;
  });
  return {
    element: el("div", { id, className: "fit" }, box("net", ...faces)),
    faces,
    /** @param {Look[]} looks */
    draw: (looks) => grids.forEach((grid, side) => grid.draw(looks.slice(9 * side, 9 * side + 9))),
  };
}

/**
 * A choice of six colours.
 * @param {string} name
 */
export function createBrush(name) {
  const radios = FACES.map((value, side) => el("input", { type: "radio", name, value, checked: side === 0 }));
  const swatches = radios.map((radio) => el("label", { className: "sticker swatch" }, radio));
  return {
    element: el("div", { className: "brush", role: "radiogroup", ariaLabel: "Colour to paint with" }, ...swatches),
    letter: () => radios.find((radio) => radio.checked)?.value ?? FACES[0],
    /** @param {Palette} palette */
    draw(palette) {
      palette.forEach((rgb, side) => {
        const name = namesOf(palette)[side];
        paint(swatches[side], { rgb, name });
        radios[side].ariaLabel = name;
      });
    },
  };
}
