// A screen for painting a cube, one large face at a time, with whatever is wrong marked on the stickers.

import { runFile } from "./api.js";
import { FACES, centreOn, colourName, looksOf, namesOf } from "./colours.js";
import { arrowKeys, button } from "./controls.js";
import { box, el, setText } from "./dom.js";
import { faultOf } from "./faults.js";
import { createBrush, createNet, faceGrid } from "./net.js";
import { setWords } from "./words.js";

const PHOTO_PX = 360;
const NET = [".U..", "LFRB", ".D.."];
/** The side that is on top when a face is seen as the net has it. @type {Record<string, string>} */
const ABOVE = { U: "B", R: "U", F: "U", D: "F", L: "U", B: "U" };

/**
 * What the camera saw of one side: the face cut out of its frame and set upright, or else the whole scan.
 * @param {NonNullable<Painting["scan"]>} scan
 * @param {number} side
 */
function photograph({ id, faces, bySpots }, side) {
  const shot = faces[side];
  if (bySpots || !shot?.corners) {
    const href = runFile(id, "scan.png");
    return el("a", { href, target: "_blank" }, el("img", { src: href, alt: "What the cameras saw" }));
  }
  const canvas = el("canvas", { width: PHOTO_PX, height: PHOTO_PX, role: "img", ariaLabel: "Photograph of this face" });
  const [[x, y], right, , below] = shot.corners;
  const toPicture = new DOMMatrix([right[0] - x, right[1] - y, below[0] - x, below[1] - y, x, y]).scale(1 / PHOTO_PX);
  const image = el("img", { src: runFile(id, shot.file) });
  image.addEventListener("load", () => {
    canvas.getContext("2d")?.setTransform(toPicture.inverse());
    canvas.getContext("2d")?.drawImage(image, 0, 0);
  });
  return canvas;
}

export class Editor {
  /** @type {Painting | null} */
  painting = null;
  element;

  #side = FACES.indexOf("F");
  #net;
  #brush;
  #face = faceGrid((cell) => this.#paint(cell, this.#brush.letter()));
  #photo = box("photo");
  #hold = el("p", { className: "hold" });
  #note = el("p", { className: "note", role: "status" });
  #onChange;

  /**
   * @param {object} parts
   * @param {string} parts.id
   * @param {(painting: Painting) => void} parts.onChange Is to keep the user's work.
   * @param {() => unknown} parts.close
   * @param {() => unknown} parts.restart
   * @param {HTMLElement} parts.main The button that makes use of the cube.
   * @param {HTMLElement} [parts.more] Other ways to fill it in.
   */
  constructor({ id, onChange, close, restart, main, more }) {
    this.#onChange = onChange;
    this.#brush = createBrush(`${id}-brush`);
    this.#net = createNet(`${id}-net`, (side) => this.#turnTo(side));
    arrowKeys(this.#face.cells, 3, (by) => this.#step(by));
    this.#face.cells.forEach((element, cell) =>
      element.addEventListener("keydown", (event) => this.#type(event, cell)),
    );
    const actions = box(
      "bar",
      button("Close", close, { id: `${id}-close` }),
      button("Start again", restart, { id: `${id}-restart` }),
      main,
    );
    const work = box("fit", box("easel", this.#photo, this.#face.element));
    const tools = box("tools", this.#hold, work, this.#brush.element, this.#note, more ?? "", actions);
    this.element = el("div", { id, className: "screen editor", hidden: true }, this.#net.element, tools);
  }

  /**
   * Shows a painting, turned to a face that has a mark.
   * @param {Painting} painting
   * @param {string} note
   */
  show(painting, note = "Choose a face, then a colour, and tap the stickers. A colour's initial key paints too.") {
    this.painting = painting;
    const sides = painting.marked.map((at) => Math.floor(at / 9));
    this.say(note);
    this.#turnTo(sides.length && !sides.includes(this.#side) ? sides[0] : this.#side);
  }

  /** @param {string} note */
  say(note, isFault = false) {
    setWords(this.#note, note);
    this.#note.classList.toggle("bad", isFault);
  }

  /** Gives the painting if it is a possible cube, and otherwise shows why not. */
  async checked() {
    const { painting } = this;
    const fault = painting && (await faultOf(painting));
    if (this.painting !== painting) return null;
    if (!painting || !fault) return painting;
    const marked = { ...painting, marked: fault.marked };
    this.show(marked);
    this.say(fault.text, true);
    this.#onChange(marked);
    return null;
  }

  /** @param {number} side */
  #turnTo(side) {
    this.#side = side;
    this.#photo.replaceChildren(...(this.painting?.scan ? [photograph(this.painting.scan, side)] : []));
    this.#net.faces.forEach((face, other) => (face.ariaPressed = String(other === side)));
    this.#draw();
  }

  /** Goes to the face beside this one in the net, if there is one. @param {Point} by */
  #step([right, down]) {
    const row = NET.findIndex((faces) => faces.includes(FACES[this.#side]));
    const side = FACES.indexOf(NET[row + down]?.[NET[row].indexOf(FACES[this.#side]) + right]);
    if (side >= 0) this.#turnTo(side);
    return side >= 0;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} cell
   */
  #type({ key, ctrlKey, metaKey, altKey }, cell) {
    const side = namesOf(this.painting?.palette ?? []).findIndex((name) => name[0] === key.toLowerCase());
    if (side >= 0 && !ctrlKey && !metaKey && !altKey) this.#paint(cell, FACES[side]);
  }

  /**
   * @param {number} cell
   * @param {string} letter
   */
  #paint(cell, letter) {
    if (!this.painting) return;
    const [{ stickers, marked }, at] = [this.painting, 9 * this.#side + cell];
    this.painting = {
      ...this.painting,
      stickers: stickers.slice(0, at) + letter + stickers.slice(at + 1),
      marked: marked.filter((other) => other !== at),
    };
    this.#note.classList.remove("bad");
    this.#draw();
    this.#onChange(this.painting);
  }

  #draw() {
    if (!this.painting) return;
    const { stickers, palette, marked } = this.painting;
    const looks = looksOf(stickers, palette, (at) => marked.includes(at));
    this.#net.draw(looks);
    this.#face.draw(looks.slice(9 * this.#side, 9 * this.#side + 9));
    this.#brush.draw(palette);
    const face = FACES[this.#side];
    const [front, top] = [face, ABOVE[face]].map((side) => colourName(centreOn(stickers, side), palette));
    setText(this.#hold, `Hold the ${front} centre towards you, ${top} on top.`);
  }
}
