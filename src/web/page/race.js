// A race of a visitor against the robot. Both clocks run in the daemon, so every screen shows the same race.

import { action, agrees } from "./actions.js";
import { post } from "./api.js";
import { button, showScreen } from "./controls.js";
import { box, el, seconds, setText } from "./dom.js";
import { kept } from "./drafts.js";
import { loadLeaderboard } from "./leaderboard.js";
import { link, watch } from "./link.js";
import { told } from "./messages.js";

/** The most that the leaderboard takes. */
const LONGEST_NAME = 40;

const isRunning = () => link.status?.race?.finished === false;

const timer = el("div", { id: "race-timer", className: "big-time", role: "timer" });
const verdict = el("p", { id: "race-verdict", className: "headline", role: "status" });
export const visitorsClock = box("racer", el("p", { className: "billing" }, "You"), timer, verdict);
visitorsClock.hidden = true;

/** @param {RaceStatus} race */
function standing({ ms, finished, robot_ms, robot_failed }) {
  if (!finished) return robot_ms === null ? "Go!" : "Keep going!";
  if (robot_failed) return "You win!";
  if (robot_ms === null) return "The robot is still at it";
  const gap = seconds(Math.abs(ms - robot_ms));
  return ms <= robot_ms ? `You win by ${gap} s!` : `Robot wins by ${gap} s`;
}

watch((status) => {
  if (!status) return;
  visitorsClock.hidden = !status.race;
  setText(timer, seconds(status.race?.ms ?? 0));
  setText(verdict, status.race ? standing(status.race) : "");
});

/**
 * @param {HTMLSelectElement} method
 * @param {HTMLElement} scramble
 */
export function createRace(method, scramble) {
  const start = () => post("race", { method: method.value });

  async function finish() {
    if (isRunning()) await post("race/finish");
  }

  /** @param {string} [under] The name under which the time is kept. */
  async function end(under) {
    await post("race/end", { name: under });
    name.value = "";
    name.dispatchEvent(new Event("input"));
    await loadLeaderboard();
  }

  function add() {
    if (!name.value.trim()) throw new Error("type a name first");
    return end(name.value);
  }

  async function discard() {
    if (await agrees("leave this time off the leaderboard?", "Discard")) await end();
  }

  const done = button("Done! (or the space bar)", finish, { id: "race-done", className: "primary" });
  const name = kept(el("input", { id: "race-name", type: "text", maxLength: LONGEST_NAME, autocomplete: "off" }));
  Object.assign(name, { placeholder: "Your name", ariaLabel: "Your name" });
  const enter = action("Add", add, { id: "race-add", className: "primary snug" });
  const canStart = (/** @type {Status} */ { state, race }) => state === "idle" && !race;
  const ready = box(
    "bar",
    method,
    scramble,
    action("Start race", start, { id: "race-start", className: "primary" }, canStart),
  );
  const running = box("bar", done);
  const naming = box("bar", name, enter, button("Discard", discard, { id: "race-discard", className: "snug" }));
  const panel = box("race for-owner", ready, running, naming);

  name.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.repeat) enter.click();
    // The space bar that stopped the clock may still be down.
    if (event.key === " " && !name.value) event.preventDefault();
  });
  done.addEventListener("pointerdown", told(finish));
  document.addEventListener("keydown", (event) => {
    const isForStop = event.target instanceof Element && event.target.id === "stop";
    const isInView = link.robot?.role === "owner" && visitorsClock.checkVisibility();
    if (event.key !== " " || isForStop || !isRunning() || !isInView) return;
    event.preventDefault();
    told(finish)();
  });

  running.hidden = naming.hidden = true;
  watch((status) => {
    if (!status) return;
    if (!status.race) showScreen(ready);
    else if (status.race.finished) showScreen(naming, name);
    else showScreen(running, done);
  });
  return panel;
}
