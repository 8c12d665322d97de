// The config as it is on file. Whatever saves it goes through here, so that every view learns of the new robot.

import { review } from "./actions.js";
import { Refusal, get, post } from "./api.js";
import { link, watch } from "./link.js";

/** @type {{ now: ConfigFile | null }} */
export const config = { now: null };

/** @type {((file: ConfigFile) => void)[]} */
const listeners = [];
/** @param {(file: ConfigFile) => void} listener */
export const onConfig = (listener) => void listeners.push(listener);

/** Counts the requests, so that a slow answer does not replace a later one. */
let asked = 0;

/** @param {ConfigFile} file */
function keep(file) {
  config.now = file;
  listeners.forEach((listener) => listener(file));
  review();
}

export async function loadConfig() {
  const mine = ++asked;
  const file = await get("config");
  if (mine === asked || !config.now) keep(file);
}

/**
 * @param {object} edit
 * @param {string} route
 */
export async function saveConfig(edit, route = "config") {
  const file = await post(route, edit).catch((error) => {
    if (!(error instanceof Refusal && error.code === "config")) throw error;
    // The lines are those of a file that was never written.
    const faults = error.faults.map((fault) => withoutFile(fault).replace(/^line \d+: /, ""));
    throw new Error(`not saved: ${faults.join("; ")}`);
  });
  asked++;
  keep(file);
}

/**
 * The value of a dotted key.
 * @param {ConfigFile["values"] | undefined} values
 * @param {string} key
 * @returns {unknown}
 */
export const valueAt = (values, key) => key.split(".").reduce((table, name) => table?.[name], values);

/** What became of a config that has just been saved. */
export function afterSaving() {
  if (config.now?.in_force) return "Saved, and in force.";
  if (config.now?.edited_by_hand) return "Saved. The file also has an edit by hand, which waits under Robot.";
  return "Saved. It comes into force once the joints are at rest: press Reset.";
}

/** A fault without its file, which the page shows by itself. @param {string} fault */
export const withoutFile = (fault) => fault.replace(`${config.now?.file}`, "").replace(/^[,:] /, "");

// An edit by hand, and a saved config that waits for the joints, each show as a warning that comes and goes.
// One that another device has saved shows as a new generation.
let seen = "";
watch((status) => {
  const isWanted = status && (link.robot ? link.robot.role === "owner" : status.state === "setup");
  const signs = isWanted ? `${status.generation} ${status.warnings}` : "";
  if (signs === seen) return;
  seen = signs;
  if (isWanted) loadConfig().catch((error) => error.code === "offline" && (seen = ""));
});
