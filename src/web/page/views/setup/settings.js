// The config as the set-up's steps read and change it.

import { agrees } from "../../core/actions.js";
import { post } from "../../core/api.js";
import { read, replace } from "../../core/resources.js";
import { t } from "../../core/words.js";
import { button } from "../../widgets/controls.js";

export const config = () => read("config");

/** @param {Api.Edit} edit */
export const saveConfig = async (edit) => replace("config", await post("config", edit));

/**
 * The value of a dotted key.
 * @param {Record<string, any> | null | undefined} values
 * @param {string} key
 * @returns {any}
 */
export const valueAt = (values, key) => key.split(".").reduce((table, name) => table?.[name], values);

/** What keeps the saved config from being in force, if anything. */
export function whyNotInForce() {
  const file = config();
  if (!file?.text || file.in_force) return "";
  return t(file.edited_by_hand ? "notice.edit-by-hand" : "notice.config");
}

/** @param {boolean} enabled */
export function undoAndRedo(enabled = true) {
  const undo = async () => (await agrees("config.undo-question", "config.undo")) && saveConfig({ undo: true });
  return [
    button("config-undo", t("config.undo"), undo, { enabled: enabled && config()?.can_undo }),
    button("config-redo", t("config.redo"), () => saveConfig({ redo: true }), {
      enabled: enabled && config()?.can_redo,
    }),
  ];
}

/** @param {Api.SetupStep} step */
export const progressOf = (step) => read("setup/progress")?.steps.find((other) => other.step === step);
