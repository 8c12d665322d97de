// Puts the page together: which views there are, who sees them, and where a newcomer lands.

import { keepInTouch } from "./core/connection.js";
import { patch } from "./core/dom.js";
import { read } from "./core/resources.js";
import { place, redirect } from "./core/router.js";
import { isOwner, onRedraw, redraw, store } from "./core/store.js";
import { language, loadLanguage } from "./core/words.js";
import { historyView } from "./views/history/view.js";
import { kioskView } from "./views/kiosk/view.js";
import { runView } from "./views/run/view.js";
import { setupView, stepAtWork } from "./views/setup/view.js";
import { tutorView } from "./views/tutor/view.js";
import { frame } from "./widgets/frame/frame.js";

/** @type {View[]} */
const VIEWS = [runView, tutorView, kioskView, historyView, setupView];

/** Where the work is, for somebody who has come with no place in their address. `null` until that is known. */
function landingPlace() {
  const { status, robot } = store;
  if (status?.state === "setup") return "setup/robot";
  if (!status || !robot) return null;
  if (!isOwner()) return "run";
  const step = stepAtWork(status);
  if (step) return `setup/${step}`;
  const progress = read("setup/progress");
  return progress && (progress.is_under_way ? "setup" : "run");
}

function draw() {
  const hasNoRobot = store.status?.state === "setup" && place()[0] !== "setup" && place()[0] !== "tutor";
  const landing = place()[0] && !hasNoRobot ? null : landingPlace();
  if (landing) redirect(landing);
  const [name, ...rest] = place();
  const offered = VIEWS.filter((view) => !view.isForOwner || isOwner());
  const view = offered.find((view) => view.name === name) ?? (store.robot && name ? runView : null);
  document.documentElement.lang = language();
  patch(document.body, frame(offered, view, view?.name === name ? rest : []));
}

loadLanguage().finally(() => {
  onRedraw(draw);
  redraw();
  keepInTouch();
});
