// Live pictures: a camera that faces the cube, with its grid, or corner cameras with a dot on each sticker.

import { box, classes, h, paragraph } from "../../core/dom.js";
import { read } from "../../core/resources.js";
import { redraw, store } from "../../core/store.js";
import { t } from "../../core/words.js";
import { stickerProperties } from "../cube/stickers.js";
import { draggable } from "./drag.js";
import { aroundTheMiddle, gridPath, isConvex } from "./grid.js";

export const VIEW_EVERY_MS = 300;
const FRAME_EVERY_MS = 100;
/** A picture whose connection has died never ends by itself. */
const LONGEST_FRAME_MS = 5000;
const USUAL_SIZE = [4, 3];

/** One element for each camera, which asks for the next frame for as long as it is on the page. @type {HTMLImageElement[]} */
const frames = [];

/** @param {number} camera */
function frameOf(camera) {
  if (!frames[camera]) {
    const image = (frames[camera] = new Image());
    let askedAt = -Infinity;
    setInterval(() => {
      if (!image.isConnected || !store.status || (!image.complete && performance.now() - askedAt < LONGEST_FRAME_MS))
        return;
      askedAt = performance.now();
      image.src = `/api/cameras/${camera}/frame.jpg?${Date.now()}`;
    }, FRAME_EVERY_MS);
    image.addEventListener("load", redraw, { once: true });
  }
  frames[camera].alt = frames[camera].src ? t("camera.picture", { number: camera + 1 }) : "";
  return frames[camera];
}

/**
 * An old picture would pass for a live one, so there is none while the robot is out of reach.
 * @param {number} camera
 * @param {Point | null} size
 * @param {Content[]} over
 */
function picture(camera, size, ...over) {
  const [width, height] = size ?? USUAL_SIZE;
  const content = store.status && size ? [frameOf(camera), over] : paragraph("caption", t("camera.no-frame"));
  return h("div", { class: "camera", style: { "aspect-ratio": `${width} / ${height}` } }, content);
}

/** @type {(at: Point, size: Point) => object} */
const placed = ([x, y], [width, height]) => ({ left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` });

/**
 * @param {Api.CameraView} view
 * @param {{ pinned: Point[] | null, drag(corners: Point[], size: Point): void }} [aiming]
 */
export function faceCamera(view, aiming) {
  const size = view.size ?? USUAL_SIZE;
  const corners = aiming?.pinned ?? view.corners ?? (aiming ? aroundTheMiddle(size) : null);
  const isWrong = corners && (!isConvex(corners) || view.is_off_the_face);
  const outline = { viewBox: `0 0 ${size.join(" ")}`, preserveAspectRatio: "none", "aria-hidden": true };
  const grid =
    corners && h("svg", { ...outline, class: classes(isWrong && "wrong") }, h("path", { d: gridPath(corners) }));
  const handles = (aiming && corners ? corners : []).map((corner, at, all) => {
    const move = (/** @type {Point} */ to) =>
      aiming?.drag(
        all.map((other, index) => (index === at ? to : other.map(Math.round))),
        size,
      );
    const own = { type: "button", class: "handle", "aria-label": t("camera.corner", { number: at + 1 }) };
    return h("button", { ...own, style: placed(corner, size), ...draggable(corner, size, move) });
  });
  // That no face is seen is no news while the robot moves.
  const lacksFace = !view.corners && store.status?.state !== "busy";
  const caption = lacksFace && paragraph("caption", t(store.status?.in_view ? "camera.no-face" : "camera.looks-past"));
  return picture(0, view.size, grid, caption, handles);
}

/**
 * @param {Api.CameraView} view
 * @param {{ moved(name: string): Point | null, drag(name: string, camera: number, to: Point): void }} [aiming]
 */
export function spotCameras(view, aiming) {
  const pictures = (view.pictures ?? []).map(({ size, spots }, camera) => {
    const dots = spots.map(({ name, at, colour }) => {
      const place = aiming?.moved(name) ?? at;
      const look = stickerProperties({ rgb: colour }, "spot");
      const own = { ...look, key: name, style: { ...look.style, ...placed(place, size ?? USUAL_SIZE) } };
      if (!aiming || !size) return h("span", own);
      const drag = draggable(place, size, (to) => aiming.drag(name, camera, to));
      return h("button", { ...own, type: "button", "aria-label": t("camera.spot", { name }), ...drag });
    });
    return picture(camera, size, dots);
  });
  return box("pictures", pictures);
}

/** What the robot's cameras see, whichever kind it has. */
export function cameras() {
  if (!store.robot?.cameras.length) return null;
  const view = read("view", { everyMs: VIEW_EVERY_MS });
  const content = !view ? picture(0, null) : store.robot.spots ? spotCameras(view) : faceCamera(view);
  return h("div", { id: "cameras" }, content);
}
