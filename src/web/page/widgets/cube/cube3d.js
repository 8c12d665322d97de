// A cube in CSS 3D that can be looked round. It knows where layers are, but not what a move does: it is told the
// stickers after each one.

import { box, classes, h } from "../../core/dom.js";
import { redraw } from "../../core/store.js";
import { t } from "../../core/words.js";
import { ARROWS } from "../controls.js";
import { FACES } from "./colours.js";
import { SIDES, dot, layerOf } from "./geometry.js";
import { stickerProperties } from "./stickers.js";

const USUAL_PITCH = -26;
const USUAL_YAW = -36;
const DEGREES_PER_KEY = 15;
const DEGREES_PER_PX = 0.6;
const STILL = matchMedia("(prefers-reduced-motion: reduce)");
const PLACES = Array.from({ length: 27 }, (_, at) =>
  [at % 3, Math.floor(at / 3) % 3, Math.floor(at / 9)].map((n) => n - 1),
);

export class Cube3D {
  pitch = USUAL_PITCH;
  yaw = USUAL_YAW;
  /** What it shows while a layer turns. @type {Look[] | null} */
  #frozen = null;
  /** @type {Look[]} */
  #looks = [];
  #pointer = [0, 0];
  /** A status comes twenty times a second, and most change no sticker. */
  #drawn = { from: "", pieces: /** @type {Sketch[]} */ ([]) };

  /**
   * @param {string} id
   * @param {boolean} hasLabels Whether each face has its letter beside it.
   */
  constructor(id, hasLabels = false) {
    this.id = id;
    this.hasLabels = hasLabels;
  }

  /** @param {number[]} by */
  #orbit([right, down]) {
    this.yaw += right;
    this.pitch = Math.max(-90, Math.min(90, this.pitch - down));
    redraw();
  }

  resetView() {
    this.pitch = USUAL_PITCH;
    this.yaw = USUAL_YAW;
  }

  /** @param {Look[]} looks */
  #pieces(looks) {
    const from = JSON.stringify([looks, t("initial.white"), t("initial.yellow")]);
    if (from === this.#drawn.from) return this.#drawn.pieces;
    const piece = (/** @type {number[]} */ place) => {
      const sides = SIDES.map(({ turn, normal, right, down }, side) => {
        const style = { transform: `translate3d(${place.map((value) => `${value}em`)}) ${turn} translateZ(0.5em)` };
        if (dot(place, normal) !== 1) return h("div", { class: "cube-side inner", style });
        const at = 9 * side + 3 * dot(place, down) + dot(place, right) + 4;
        return h("div", { class: "cube-side", style }, h("span", { ...stickerProperties(looks[at]), "data-at": at }));
      });
      return box("cube-piece", sides);
    };
    this.#drawn = { from, pieces: PLACES.map(piece) };
    return this.#drawn.pieces;
  }

  #labels() {
    const [turn, tilt] = [this.yaw, this.pitch].map((degrees) => (degrees * Math.PI) / 180);
    const toViewer = [-Math.sin(turn) * Math.cos(tilt), Math.sin(tilt), Math.cos(turn) * Math.cos(tilt)];
    return SIDES.map(({ normal }, side) => {
      const place = normal.map((value) => `${2.75 * value}em`);
      const transform = `translate3d(${place}) rotateY(${-this.yaw}deg) rotateX(${-this.pitch}deg) scale(0.36)`;
      return dot(normal, toViewer) > 0 && h("span", { class: "cube-label", style: { transform } }, FACES[side]);
    });
  }

  /**
   * @param {Look[]} looks
   * @param {string} name For a screen reader.
   */
  draw(looks, name) {
    this.#looks = this.#frozen ?? looks;
    const handlers = {
      onpointerdown: (/** @type {PointerEvent & { currentTarget: HTMLElement }} */ event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        this.#pointer = [event.clientX, event.clientY];
      },
      onpointermove: (/** @type {PointerEvent & { currentTarget: HTMLElement }} */ event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        this.#orbit(
          [event.clientX - this.#pointer[0], event.clientY - this.#pointer[1]].map((px) => px * DEGREES_PER_PX),
        );
        this.#pointer = [event.clientX, event.clientY];
      },
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (!(event.key in ARROWS)) return;
        event.preventDefault();
        this.#orbit(ARROWS[event.key].map((way) => way * DEGREES_PER_KEY));
      },
    };
    const style = { transform: `rotateX(${this.pitch}deg) rotateY(${this.yaw}deg)` };
    const body = h("div", { class: "cube-body", style }, this.#pieces(this.#looks), this.hasLabels && this.#labels());
    const own = {
      class: classes("cube", this.#frozen && "turning"),
      role: "img",
      "aria-label": t("cube.drag", { name }),
    };
    return h("div", { id: this.id, tabindex: 0, ...own, ...handlers }, box("cube-scene", body));
  }

  /**
   * Shows `moves` being made at once on the cube as it was last drawn. Afterwards it shows `after`, until it is drawn
   * with something else.
   * @param {string[]} moves
   * @param {Look[]} after
   * @param {number} ms
   */
  async turn(moves, after, ms) {
    const pieces = document.querySelectorAll(`#${this.id} .cube-piece`);
    if (document.hidden || STILL.matches || !pieces.length) return;
    this.#frozen = this.#looks;
    redraw();
    const animations = moves.map(layerOf).flatMap(({ axis, depths, degrees }) => {
      const frames = [0, degrees].map((angle) => ({ transform: `rotate3d(${axis}, ${angle}deg)` }));
      const turning = [...pieces].filter((_, at) => depths.includes(dot(PLACES[at], axis)));
      return turning.map((piece) => piece.animate(frames, { duration: ms, easing: "ease-in-out", fill: "forwards" }));
    });
    await Promise.allSettled(animations.map((animation) => animation.finished));
    animations.forEach((animation) => animation.cancel());
    this.#looks = after;
    this.#frozen = null;
    redraw();
  }
}
