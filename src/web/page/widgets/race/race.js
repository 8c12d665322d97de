// A race of a person against the robot. It lives in the daemon, so every screen shows the same one.

import { attempt } from "../../core/actions.js";
import { post } from "../../core/api.js";
import { box, h, paragraph } from "../../core/dom.js";
import { draft } from "../../core/drafts.js";
import { isIdle, isOwner, store, watch } from "../../core/store.js";
import { seconds, t } from "../../core/words.js";
import { aside, button, card, field, news } from "../controls.js";

/** The most that the leaderboard takes. */
const LONGEST_NAME = 40;

/** The name that is typed, and the ticket of the race that this device has asked for. */
const own = draft("race.2", { name: "", ticket: /** @type {Api.RaceTicket | null} */ (null) });

const ticket = () => own.now.ticket ?? { ticket: "", number: 0 };
/** @param {Api.RaceStatus} race */
const maySteer = (race) => isOwner() || race.number === own.now.ticket?.number;

async function finish() {
  await post("race/finish", ticket());
  own.set({ ticket: null });
}

async function end() {
  await post("race/end", ticket());
  own.set({ ticket: null });
}

// Somebody else may have stopped its clock.
watch((status) => {
  if (status?.race?.phase === "finished" && status.race.number === own.now.ticket?.number) own.set({ ticket: null });
});

// Space stops the clock of the race that this device has asked for.
document.addEventListener("keydown", (event) => {
  const control = event.target instanceof Element ? event.target.closest("a, button, input, select, textarea") : null;
  const race = store.status?.race;
  const isOwn = race?.phase === "running" && race.number === own.now.ticket?.number;
  if (event.key !== " " || !isOwn || (control && control.id !== "race-done")) return;
  event.preventDefault();
  attempt(finish);
});

/** @param {Api.RaceStatus} race */
export function standing({ phase, name, ms, robot_ms, robot_failed }) {
  if (phase !== "finished") return t(`race.${phase}`, { name });
  if (robot_failed) return t("race.robot-out", { name });
  if (robot_ms === null || ms <= robot_ms) return t("race.person-wins", { name });
  return t("race.robot-wins", { seconds: seconds(ms - robot_ms) });
}

/** The robot's time in a race, whatever it has done since. @param {Api.RaceStatus} race */
export function robotsTime({ phase, run, robot_ms, robot_failed }) {
  const running = store.status?.run?.id === run && phase !== "scrambling" ? store.status.run.ms : 0;
  return robot_failed ? "–" : seconds(robot_ms ?? running);
}

/** @param {Api.RaceStatus} race */
function clocks(race) {
  const clock = (/** @type {string} */ id, /** @type {Content} */ who, /** @type {string} */ time) =>
    box("clock", paragraph("quiet", who), h("div", { id, class: "time", role: "timer" }, time));
  return box(
    "bar clocks",
    clock("race-time", h("bdi", {}, race.name), seconds(race.ms)),
    clock("race-robot", t("race.robot"), robotsTime(race)),
  );
}

/** @param {Api.RaceStatus} race */
function controls(race) {
  if (!maySteer(race) || race.phase === "finished") return null;
  // The clock stops as the finger comes down.
  const done = { class: "primary large", onpointerdown: () => attempt(finish, "race-done") };
  return [
    race.phase === "running"
      ? button("race-done", t("race.done"), finish, done)
      : button("race-go", t("race.go"), () => post("race/go", ticket()), {
          class: "primary large",
          enabled: race.phase === "ready",
        }),
    button("race-end", t("race.give-up"), end),
  ];
}

/** @param {Api.Method} method */
function invitation(method) {
  const ask = async () => own.set({ ticket: await post("race", { name: own.now.name, method }) });
  const type = (/** @type {string} */ name) => own.set({ name });
  return box(
    "bar",
    field("race-name", t("race.name"), own.now.name, type, {
      maxlength: LONGEST_NAME,
      autocomplete: "off",
      enter: "race-start",
    }),
    button("race-start", t("race.start"), ask, { enabled: isIdle() }),
  );
}

/** @param {{ method: Api.Method, hasClocks: boolean }} options */
export function raceCard({ method, hasClocks }) {
  const race = store.status?.race;
  if (!race) {
    const wasCutOff = store.status && own.now.ticket;
    return card("race", t("race.title"), aside(t(wasCutOff ? "race.cut-off" : "race.about")), invitation(method));
  }
  const isAhead = race.phase === "scrambling" || race.phase === "ready";
  const result = race.place ? t("race.place", { place: race.place }) : t("race.not-counted");
  return card(
    "race",
    t("race.title"),
    news("race-standing", standing(race), "lead"),
    isAhead && [aside(t("race.scramble")), h("p", { id: "race-scramble", class: "moves" }, race.scramble)],
    hasClocks && !isAhead && clocks(race),
    controls(race),
    race.phase === "finished" && [h("p", { id: "race-result" }, result), invitation(method)],
  );
}
