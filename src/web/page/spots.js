// The live pictures of cameras at a cube's corners, with a dot on each sticker that they read.

import { get } from "./api.js";
import { paint } from "./colours.js";
import { box, el } from "./dom.js";
import { draggable } from "./drag.js";
import { whileInSight } from "./link.js";
import { setWords } from "./words.js";

const FRAME_MS = 150;
const VIEW_MS = 400;

/** One camera's picture. */
class SpotPicture {
  image;
  caption = el("p", { className: "caption" });
  frame;
  /** @type {Map<string, HTMLElement>} */
  dots = new Map();
  /** @type {SpotView} */
  view = { size: null, spots: [], why: null };

  /** @param {number} number */
  constructor(number) {
    this.image = el("img", { alt: `What camera ${number + 1} sees` });
    this.frame = el("div", { className: "camera" }, this.image, this.caption);
  }
}

export class SpotCameras {
  /** Asks what is in view; the set-up view swaps in its preview. @type {() => Promise<CameraView>} */
  look = () => get("view");
  /** Where the user has moved a spot, which is drawn there whatever the robot says. @type {(name: string) => Point | null} */
  moved = () => null;
  element;

  /** @type {SpotPicture[]} */
  #pictures = [];

  /**
   * @param {string} id
   * @param {(name: string, picture: number, at: Point) => void} [onDrag]
   */
  constructor(id, onDrag) {
    const parent = (this.element = el("div", { id, className: "pictures for-spots" }));
    whileInSight(parent, FRAME_MS, () =>
      Promise.all(
        this.#pictures.map(({ image, view }, number) => {
          image.classList.toggle("absent", !view.size);
          if (view.size) image.src = `/api/cameras/${number}/frame.jpg?${Date.now()}`;
          return view.size && image.decode();
        }),
      ),
    );
    whileInSight(parent, VIEW_MS, async () => {
      for (const [number, view] of ((await this.look()).pictures ?? []).entries()) {
        if (!this.#pictures[number])
          parent.append(box("fit", (this.#pictures[number] = new SpotPicture(number)).frame));
        this.#pictures[number].view = view;
        this.#draw(number, onDrag);
      }
    });
  }

  /**
   * @param {number} number
   * @param {(name: string, picture: number, at: Point) => void} [onDrag]
   */
  #draw(number, onDrag) {
    const picture = this.#pictures[number];
    const { caption, frame, dots, view } = picture;
    const size = view.size ?? [4, 3];
    frame.style.setProperty("--ratio", String(size[0] / size[1]));
    setWords(caption, view.why ?? "");
    dots.forEach((dot, name) => (dot.hidden = !view.size || view.spots.every((spot) => spot.name !== name)));
    for (const { name, at, colour } of view.spots) {
      const dot = dots.get(name) ?? el(onDrag ? "button" : "span", { className: "spot", title: name }, name);
      if (!dots.has(name) && onDrag) {
        const place = () => this.moved(name) ?? picture.view.spots.find((spot) => spot.name === name)?.at ?? at;
        draggable(dot, frame, { size: () => picture.view.size ?? size, place }, (to) => {
          onDrag(name, number, to);
          this.#draw(number, onDrag);
        });
      }
      if (!dots.has(name)) frame.append(dot);
      dots.set(name, dot);
      paint(dot, { rgb: colour });
      const drawnAt = this.moved(name) ?? at;
      [dot.style.left, dot.style.top] = size.map((length, axis) => `${(100 * drawnAt[axis]) / length}%`);
    }
  }
}
