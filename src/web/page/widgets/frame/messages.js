// The messages. Each is drawn from its cause, so it goes when that does. They lie below the view, and shift nothing.

import { actions, showError } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { tellError, tellFailure } from "../../core/failures.js";
import { stopping } from "../../core/motion.js";
import { place } from "../../core/router.js";
import { isOwner, store } from "../../core/store.js";
import { t } from "../../core/words.js";
import { button, buttonLink, told } from "../controls.js";

/** Set-up tells of these in its own steps. @type {Api.Topic[]} */
const TOLD_IN_SETUP = ["spots", "config"];

/**
 * Why the robot is neither ready nor at work, and what this person can do about it.
 * @param {Api.Status} status
 * @returns {Telling | null}
 */
function reasonFor({ state, reason }) {
  if (!reason || state === "setup" || reason.problem === "checks-wait" || reason.problem === "applying") return null;
  if (!isOwner()) return { text: t(state === "starting" ? "reason.starting" : "reason.ask-the-owner") };
  if (state === "stopped") return { text: t(reason.error === "jogged" ? "reason.jogged" : "reason.stopped") };
  const cause = tellFailure(reason);
  if (state !== "fault") return cause;
  return { ...cause, text: `${cause.text} ${t(reason.has_switches ? "reason.lost-with-switches" : "reason.lost")}` };
}

/** @type {(key: string, kind: string, telling: Telling, more?: Content) => Sketch} */
const message = (key, kind, telling, more) =>
  h("div", { key, class: `message ${kind}` }, h("p", {}, told(telling)), more);

export function messages() {
  const { status, link } = store;
  const reason = status && reasonFor(status);
  const isInSetup = place()[0] === "setup";
  const notices =
    (isOwner() && status?.notices.filter(({ topic }) => !(isInSetup && TOLD_IN_SETUP.includes(topic)))) || [];
  const dismiss = button("dismiss", "×", () => showError(null), { "aria-label": t("frame.dismiss"), repeats: true });
  const toChecks = buttonLink("to-checks", t("frame.go-there"), "setup/checks");
  const isAtChecks = isInSetup && ["joints", "camera"].includes(place()[1]);
  const all = [
    stopping.isUnconfirmed && message("alarm", "alarm", { text: t("link.stop-unconfirmed") }),
    link === "offline" && message("link", "bad", { text: t("link.offline") }),
    link === "locked" &&
      message("link", "bad", { text: t(store.robot?.role === "owner" ? "link.old-for-owner" : "link.old") }),
    Boolean(actions.error) && message("error", "bad failure", tellError(actions.error), dismiss),
    reason && message("reason", status.state === "fault" ? "bad" : "warn", reason),
    status?.run?.job === "checks" &&
      isOwner() &&
      !isAtChecks &&
      message("checks", "warn", { text: t("run.checks") }, toChecks),
    ...notices.map(({ topic, message: detail }, at) =>
      message(`${topic} ${at}`, "warn", { text: t(`notice.${topic}`), detail }),
    ),
  ].filter(Boolean);
  return h(
    "aside",
    { id: "messages", "aria-live": "polite", "aria-label": t("frame.messages"), tabindex: all.length ? 0 : null },
    all,
  );
}
