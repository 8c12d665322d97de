// The live camera with the grid drawn on, and optionally with corners that can be dragged.

import { get } from "./api.js";
import { box, el, svg } from "./dom.js";
import { draggable } from "./drag.js";
import { aroundTheMiddle, gridPath, isConvex } from "./grid.js";
import { link, whileInSight } from "./link.js";
import { setWords } from "./words.js";

const FRAME_MS = 100;
const VIEW_MS = 300;
const NO_VIEW = "the camera sees the cube only in the reading position";

export class LiveCamera {
  /** Asks what is in view; the set-up view swaps in its preview. @type {() => Promise<CameraView>} */
  look = () => get("view");
  /** @type {(view: CameraView) => void} */
  onView = () => {};
  /** The user's corners in a picture of this size, to draw in place of found ones. @type {(size: Point) => Point[] | null} */
  pinned = () => null;
  /** @type {CameraView} */
  view = { size: null, corners: null, colours: null, why: null };
  /** The picture is as large as fits in here. */
  element;

  #image = el("img", { alt: "What the camera sees" });
  #grid = svg("path");
  #overlay = svg("svg", { "aria-hidden": "true", preserveAspectRatio: "none" }, this.#grid);
  #caption = el("p", { className: "caption" });
  #frame = box("camera", this.#image, this.#overlay, this.#caption);
  /** @type {HTMLElement[]} */
  #handles = [];

  /**
   * @param {string} id
   * @param {(corners: Point[], size: Point) => void} [onDrag]
   */
  constructor(id, onDrag) {
    if (onDrag) this.#handles = [0, 1, 2, 3].map((corner) => this.#buildHandle(corner, onDrag));
    this.#frame.append(...this.#handles);
    this.element = el("div", { id, className: "fit for-face" }, this.#frame);
    whileInSight(this.element, FRAME_MS, async () => {
      this.#image.classList.toggle("absent", !this.view.size);
      if (!this.view.size) return;
      this.#image.src = `/api/camera.jpg?${Date.now()}`;
      await this.#image.decode();
    });
    whileInSight(this.element, VIEW_MS, async () => {
      this.view = await this.look();
      const isAway = this.view.size && !this.view.corners && link.status?.in_view === false;
      setWords(this.#caption, isAway ? NO_VIEW : (this.view.why ?? ""));
      this.drawGrid();
      this.onView(this.view);
    });
  }

  /**
   * @param {number} corner
   * @param {(corners: Point[], size: Point) => void} onDrag
   */
  #buildHandle(corner, onDrag) {
    const ariaLabel = `Corner ${corner + 1} of the grid`;
    const handle = el("button", { type: "button", className: "handle", ariaLabel, hidden: true });
    const size = () => this.view.size ?? /** @type {Point} */ ([1, 1]);
    draggable(handle, this.#frame, { size, place: () => this.#corners()?.[corner] ?? [0, 0] }, (to) => {
      const corners = this.#corners()?.with(corner, to);
      if (corners)
        onDrag(
          corners.map(([x, y]) => [Math.round(x), Math.round(y)]),
          size(),
        );
    });
    return handle;
  }

  #corners() {
    const { size, corners } = this.view;
    return size && (this.pinned(size) ?? corners ?? (this.#handles.length ? aroundTheMiddle(size) : null));
  }

  drawGrid() {
    const [corners, size] = [this.#corners(), this.view.size ?? [4, 3]];
    this.#overlay.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    this.#frame.style.setProperty("--ratio", String(size[0] / size[1]));
    this.#frame.classList.toggle("crossed", corners !== null && !isConvex(corners));
    this.#grid.setAttribute("d", corners ? gridPath(corners) : "");
    this.#handles.forEach((handle, corner) => {
      handle.hidden = !corners;
      [handle.style.left, handle.style.top] = size.map(
        (length, axis) => `${(100 * (corners?.[corner][axis] ?? 0)) / length}%`,
      );
    });
  }
}
