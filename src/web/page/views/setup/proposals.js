// The two runs that propose settings: one finds the speed, and one times the steps. The daemon keeps what they found.

import { agrees } from "../../core/actions.js";
import { post } from "../../core/api.js";
import { box, h } from "../../core/dom.js";
import { isIdle, store } from "../../core/store.js";
import { nameOf, t } from "../../core/words.js";
import { aside, button, card, news, told } from "../../widgets/controls.js";
import { endingOf, latestRun } from "../../widgets/run-progress.js";
import { progressOf, saveConfig, undoAndRedo, whyNotInForce } from "./settings.js";

/** @param {[string, number]} entry */
function finding([key, value]) {
  const text =
    key === "robot.speed_percent"
      ? t("proposal.speed", { percent: value })
      : t("proposal.time", { step: nameOf("step", key.split(".").pop() ?? ""), ms: value });
  return h("li", {}, text);
}

/**
 * @param {"speed" | "times"} step
 * @param {"tune" | "measure"} job
 */
function proposalStep(step, job) {
  const progress = progressOf(step);
  const run = latestRun()?.job === job ? latestRun() : null;
  const isRunning = run && !run.outcome;
  const proposal = isRunning ? run.proposal : (progress?.proposal ?? {});
  const start = async () => (job === "measure" || (await agrees("proposal.risk", "proposal.tune"))) && post(job);
  const canSave = progress?.standing === "unsaved" && store.status?.state !== "busy";
  return card(
    "proposal",
    "",
    aside(t(`proposal.about-${job}`)),
    box(
      "bar",
      button(job, t(`proposal.${job}`), start, { enabled: isIdle() }),
      button("proposal-save", t("config.save"), () => saveConfig({ changes: proposal }), {
        class: "primary",
        enabled: canSave,
      }),
    ),
    news("verdict", isRunning ? t("state.busy") : run?.error && told(endingOf(run))),
    h("ul", { id: "findings", class: "plain lead" }, Object.entries(proposal).map(finding)),
    aside(whyNotInForce()),
    box("bar", undoAndRedo()),
  );
}

export const speedStep = () => proposalStep("speed", "tune");
export const timesStep = () => proposalStep("times", "measure");
