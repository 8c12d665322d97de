// What a robot's cameras see, whichever kind it has. One with no camera is shown as a drawing.

import { LiveCamera } from "./camera.js";
import { box } from "./dom.js";
import { drawing } from "./drawings.js";
import { onConnect } from "./link.js";
import { SpotCameras } from "./spots.js";

/** @param {string} className */
export function portrait(className = "") {
  const element = box(`portrait ${className}`);
  onConnect(({ mechanism }) => element.replaceChildren(drawing(mechanism)));
  return element;
}

/** @param {string} view */
export const createCameraViews = (view) =>
  box(
    "sight",
    new LiveCamera(`${view}-camera`).element,
    new SpotCameras(`${view}-spots`).element,
    portrait("for-none"),
  );
