// The visitors' times, fastest first.

import { action, agrees, review } from "./actions.js";
import { get, post } from "./api.js";
import { button } from "./controls.js";
import { box, el, seconds, settle } from "./dom.js";
import { whileInSight } from "./link.js";

/** Times that are entered on another device show within this. */
const POLL_MS = 3000;

const list = el("ol", { id: "leaderboard", tabIndex: 0, ariaLabel: "Leaderboard" });
/** @type {RaceEntry[]} */
let entries = [];
let [asked, drawn] = [0, ""];

/** @param {RaceEntry} entry */
async function remove(entry) {
  if (await agrees(`take this time of ${seconds(entry.ms)} s off the leaderboard?`, "Remove"))
    await change("leaderboard/remove", { entry });
}

/** @type {(entry: RaceEntry, at: number) => HTMLElement} */
const row = (entry, at) =>
  el(
    "li",
    {},
    el("span", { className: "rank" }, `${at + 1}`),
    el("bdi", { title: entry.name }, entry.name),
    el("span", { title: entry.robot_ms ? `The robot: ${seconds(entry.robot_ms)} s` : "" }, seconds(entry.ms)),
    button("×", () => remove(entry), { className: "for-owner", ariaLabel: `Remove ${entry.name}` }),
  );

/** @param {RaceEntry[]} all */
function draw(all) {
  if (drawn === JSON.stringify(all)) return;
  [entries, drawn] = [all, JSON.stringify(all)];
  list.replaceChildren(...(all.length ? all.map(row) : [el("li", { className: "empty" }, "Nobody has raced yet")]));
  settle(list);
  review();
}

/**
 * @param {string} route
 * @param {object} body
 */
async function change(route, body) {
  const all = await post(route, body);
  asked++;
  draw(all);
}

whileInSight(list, POLL_MS, async () => {
  const mine = ++asked;
  const all = await get("leaderboard");
  if (mine === asked) draw(all);
});

/** For when the list comes into sight. */
export const loadLeaderboard = async () => draw(await get("leaderboard"));

async function clear() {
  if (await agrees(`take all ${entries.length} times off the leaderboard?`, "Remove all"))
    await change("leaderboard/remove", { all: true });
}

export const clearButton = action("Clear times", clear, { id: "clear-leaderboard" }, () => entries.length);
export const leaderboard = box("leaders", el("h2", {}, "Leaderboard"), list);
