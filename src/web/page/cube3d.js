// A cube in CSS 3D that can be orbited. It knows where layers are, but not what a move does: it is
// told the stickers after each one.

import { FACES, paint } from "./colours.js";
import { ARROWS } from "./controls.js";
import { box, el } from "./dom.js";

/**
 * For each face in Kociemba's order: the turn that brings the front there, then its normal, its
 * right and its down. In CSS, y points down.
 * @type {[string, number[], number[], number[]][]}
 */
const SIDES = [
  ["rotateX(90deg)", [0, -1, 0], [1, 0, 0], [0, 0, 1]],
  ["rotateY(90deg)", [1, 0, 0], [0, 0, -1], [0, 1, 0]],
  ["", [0, 0, 1], [1, 0, 0], [0, 1, 0]],
  ["rotateX(-90deg)", [0, 1, 0], [1, 0, 0], [0, 0, -1]],
  ["rotateY(-90deg)", [-1, 0, 0], [0, 0, 1], [0, 1, 0]],
  ["rotateY(180deg)", [0, 0, -1], [-1, 0, 0], [0, 1, 0]],
];
const HOME = { pitch: -26, yaw: -36 };
const DEGREES_PER_KEY = 15;
const DEGREES_PER_PX = 0.6;
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @param {number[]} a
 * @param {number[]} b
 */
const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);

/** For each sticker, where its piece is. */
const PIECE_OF = SIDES.flatMap(([, normal, right, down]) =>
  Array.from({ length: 9 }, (_, cell) =>
    String(normal.map((out, axis) => out + ((cell % 3) - 1) * right[axis] + (Math.floor(cell / 3) - 1) * down[axis])),
  ),
);

/**
 * For each sticker, whether it is on an edge or a corner that matches its centres.
 * @param {string} stickers
 */
export function onSolvedPiece(stickers) {
  const astray = new Set(PIECE_OF.filter((_, at) => stickers[at] !== stickers[at - (at % 9) + 4]));
  return PIECE_OF.map((piece, at) => at % 9 !== 4 && !astray.has(piece));
}

/**
 * The axis that a move turns about, how deep along it the turning pieces lie, and the angle.
 * @param {string} move
 */
function geometry(move) {
  const letter = move[0];
  /** @type {Record<string, string>} */
  const follows = { M: "L", E: "D", S: "F", x: "R", y: "U", z: "F" };
  const axis = SIDES[FACES.indexOf(follows[letter] ?? letter.toUpperCase())][1];
  const depths = "xyz".includes(letter)
    ? [-1, 0, 1]
    : "MES".includes(letter)
      ? [0]
      : FACES.includes(letter)
        ? [1]
        : [0, 1];
  return { axis, depths, degrees: move.includes("2") ? 180 : move.includes("'") ? -90 : 90 };
}

export class Cube3D {
  /** @type {HTMLElement[]} */
  #stickers = [];
  /** @type {{ place: number[], element: HTMLElement }[]} */
  #pieces = [];
  /** @type {HTMLElement[]} */
  #labels = [];
  #body = el("div", { className: "cube-body" });
  #view = { ...HOME };

  /** It fills the room that it is given. */
  element;

  /** @param {{ id: string, name: string, labelled?: boolean }} options */
  constructor({ id, name, labelled = false }) {
    for (let index = 0; index < 27; index++) {
      const place = [index % 3, Math.floor(index / 3) % 3, Math.floor(index / 9)].map((value) => value - 1);
      this.#pieces.push({ place, element: this.#buildPiece(place) });
    }
    if (labelled) this.#labels = FACES.map((face) => el("span", { className: "cube-label" }, face));
    this.#body.append(...this.#pieces.map((piece) => piece.element), ...this.#labels);
    const ariaLabel = `${name}. Drag it, or use the arrow keys, to look around.`;
    const className = labelled ? "cube labelled" : "cube";
    const scene = el("div", { id, className, tabIndex: 0, role: "img", ariaLabel }, box("cube-scene", this.#body));
    let last = [0, 0];
    scene.addEventListener("pointerdown", (event) => {
      scene.setPointerCapture(event.pointerId);
      last = [event.clientX, event.clientY];
    });
    scene.addEventListener("pointermove", (event) => {
      if (!scene.hasPointerCapture(event.pointerId)) return;
      this.#orbit([event.clientX - last[0], event.clientY - last[1]].map((px) => px * DEGREES_PER_PX));
      last = [event.clientX, event.clientY];
    });
    scene.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      this.#orbit(ARROWS[event.key].map((way) => way * DEGREES_PER_KEY));
    });
    this.element = scene;
    this.resetView();
  }

  /** @param {number[]} place */
  #buildPiece(place) {
    const sides = SIDES.map(([turn, normal, right, down], side) => {
      const element = el("div", { className: dot(place, normal) === 1 ? "cube-side" : "cube-side inner" });
      element.style.transform = `translate3d(${place.map((value) => `${value}em`)}) ${turn} translateZ(0.5em)`;
      if (dot(place, normal) === 1) {
        const sticker = el("span", { className: "sticker" });
        this.#stickers[9 * side + 3 * dot(place, down) + dot(place, right) + 4] = sticker;
        element.append(sticker);
      }
      return element;
    });
    return el("div", { className: "cube-piece" }, ...sides);
  }

  /** @param {number[]} by */
  #orbit([right, down]) {
    const yaw = (this.#view.yaw += right);
    const pitch = (this.#view.pitch = Math.max(-90, Math.min(90, this.#view.pitch - down)));
    this.#body.style.transform = `rotateX(${pitch}deg) rotateY(${yaw}deg)`;
    const [turn, tilt] = [yaw, pitch].map((degrees) => (degrees * Math.PI) / 180);
    const toViewer = [-Math.sin(turn) * Math.cos(tilt), Math.sin(tilt), Math.cos(turn) * Math.cos(tilt)];
    this.#labels.forEach((label, side) => {
      label.hidden = dot(SIDES[side][1], toViewer) <= 0;
      const place = SIDES[side][1].map((value) => `${2.75 * value}em`);
      label.style.transform = `translate3d(${place}) rotateY(${-yaw}deg) rotateX(${-pitch}deg) scale(0.36)`;
    });
  }

  /** @param {number} pitch Positive looks from below. */
  resetView(pitch = HOME.pitch) {
    this.#view = { ...HOME, pitch };
    this.#orbit([0, 0]);
  }

  /** @param {Look[]} looks */
  draw(looks) {
    looks.forEach((look, at) => paint(this.#stickers[at], look));
  }

  /**
   * Shows `moves` being made at once, and then the stickers that result.
   * @param {string[]} moves
   * @param {Look[]} after
   * @param {number} ms
   */
  async turn(moves, after, ms) {
    const still = document.hidden || STILL.matches || !this.element.checkVisibility();
    const animations = (still ? [] : moves).map(geometry).flatMap(({ axis, depths, degrees }) => {
      const frames = [0, degrees].map((angle) => ({ transform: `rotate3d(${axis}, ${angle}deg)` }));
      const turning = this.#pieces.filter(({ place }) => depths.includes(dot(place, axis)));
      return turning.map(({ element }) =>
        element.animate(frames, { duration: ms, easing: "ease-in-out", fill: "forwards" }),
      );
    });
    this.element.classList.toggle("turning", animations.length > 0);
    await Promise.allSettled(animations.map((animation) => animation.finished));
    this.draw(after);
    animations.forEach((animation) => animation.cancel());
    this.element.classList.remove("turning");
  }
}
