// The racers' times, fastest first.

import { agrees } from "../../core/actions.js";
import { post } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { read, replace } from "../../core/resources.js";
import { isOwner } from "../../core/store.js";
import { seconds, t } from "../../core/words.js";
import { aside, button, card } from "../controls.js";

/** @param {Api.Entry} entry */
async function remove(entry) {
  if (await agrees("leaders.remove-question", "leaders.remove", { seconds: seconds(entry.ms) })) {
    replace("leaderboard", await post("leaderboard/remove", { entry }));
  }
}

export async function clearLeaderboard() {
  if (await agrees("leaders.clear-question", "leaders.clear")) {
    replace("leaderboard", await post("leaderboard/remove", { all: true }));
  }
}

/** @type {(entry: Api.Entry, at: number) => Sketch} */
const row = (entry, at) =>
  h(
    "li",
    {},
    h("span", { class: "quiet" }, `${at + 1}`),
    h("bdi", {}, entry.name),
    h("span", {}, t("unit.seconds", { value: seconds(entry.ms) })),
    isOwner() &&
      button(`remove-time-${at}`, "×", () => remove(entry), { "aria-label": `${t("leaders.remove")}: ${entry.name}` }),
  );

/** @param {number} most How many times it shows. */
export function leaderboard(most) {
  const entries = read("leaderboard");
  const rows = entries?.length ? h("ol", {}, entries.slice(0, most).map(row)) : entries && aside(t("leaders.nobody"));
  return card("leaderboard", t("leaders.title"), rows);
}
