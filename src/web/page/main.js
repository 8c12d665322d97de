// The page's frame: the views, the state and the reset.

import { post } from "./api.js";
import { command } from "./controls.js";
import { byId, el, setText } from "./dom.js";
import { draft } from "./drafts.js";
import { historyView } from "./history.js";
import { kioskView } from "./kiosk.js";
import { keepInTouch, link, onConnect, watch } from "./link.js";
import { robotView } from "./robot.js";
import { runView } from "./run.js";
import { setupView } from "./setup.js";
import "./stop.js";
import { tuningView } from "./tuning.js";
import { tutorView } from "./tutor.js";
import { wizardView } from "./wizard.js";

/** In the order of the nav, which has room for seven. @type {View[]} */
const VIEWS = [runView, setupView, tuningView, robotView, historyView, tutorView, kioskView, wizardView];

const parts = VIEWS.map((view) => ({
  view,
  entry: el("a", { href: `#${view.name}`, className: view.forOwner ? "for-owner" : "" }, view.title),
  section: el("section", { id: `${view.name}-view`, ariaLabel: view.title, hidden: true }, ...view.screens),
}));

function showView() {
  const allowed = VIEWS.filter((view) => !view.forOwner || link.robot?.role !== "visitor");
  const wanted = allowed.find((view) => location.hash === `#${view.name}`) ?? allowed[0];
  document.body.dataset.view = wanted.name;
  for (const { view, entry, section } of parts) {
    const [was, is] = [!section.hidden, view === wanted];
    section.hidden = !is;
    entry.ariaCurrent = is ? "page" : "false";
    if (was !== is) view.show?.(is);
  }
}

watch((status) => {
  const state = status?.state ?? link.state;
  const name = status?.paused ? "paused" : state;
  setText(byId("state"), status?.simulated ? `${name} · sim` : name);
  byId("state").className = `badge ${name}`;
  document.body.dataset.state = state;
});

onConnect(({ cameras, spots, role }) => {
  Object.assign(document.body.dataset, { sight: spots ? "spots" : cameras.length ? "face" : "none", role });
  showView();
});

const letters = draft("letters.1", { shown: false });
const showLetters = () => document.body.classList.toggle("letters", letters.now.shown);
Object.assign(byId("letters"), { checked: letters.now.shown }).addEventListener("change", () => {
  letters.set({ shown: !letters.now.shown });
  showLetters();
});

const needsReset = (/** @type {Status} */ { state }) => state === "stopped" || state === "fault";
byId("reset-place").append(command("Reset", () => post("reset"), { id: "reset" }, needsReset));
byId("nav").append(...parts.filter(({ view }) => !view.unlisted).map(({ entry }) => entry));
byId("main").append(...parts.map(({ section }) => section));
addEventListener("hashchange", showView);
showLetters();
showView();
keepInTouch();
