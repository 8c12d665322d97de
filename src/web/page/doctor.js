// What the doctor finds, worst first, with a button where the computer's own settings can mend it.

import { action, agrees } from "./actions.js";
import { get, post } from "./api.js";
import { onConfig } from "./config.js";
import { button } from "./controls.js";
import { box, el, sentence, settle } from "./dom.js";
import { watch } from "./link.js";
import { inWords, setWords } from "./words.js";

const MARKS = { failed: "✕", warning: "!", ok: "✓" };
/** @type {Record<string, string>} */
const BUSES = { pwm: "PWM", i2c: "I2C", spi: "SPI" };
export const REBOOTING = "the computer is restarting; this page comes back by itself in a minute or two";

/** @param {string} id */
export function createDoctor(id) {
  const list = el("ul", { id, className: "findings", tabIndex: 0, ariaLabel: "What the doctor finds" });
  const summary = el("p", { id: `${id}-summary`, className: "note", role: "status" });
  let [asked, drawn, signs] = [0, "", ""];

  /** @param {string} system */
  async function mend(system) {
    await post("system", { action: system });
    const done = `${BUSES[system] ?? system} will be on after a reboot`;
    setWords(summary, done);
    if (!(await agrees(`${done}. Reboot the robot's computer now?`, "Reboot"))) return;
    await post("system", { action: "reboot" });
    setWords(summary, REBOOTING);
  }

  /** @param {Finding} finding */
  function row({ check, result, message, system }) {
    const mark = el("span", { className: "mark", role: "img", ariaLabel: result }, MARKS[result]);
    const text = el("p", {}, el("b", {}, `${sentence(check)}: `), ...inWords(message));
    const remedy = system ? [button(`Turn ${BUSES[system] ?? system} on`, () => (settle(list), mend(system)))] : [];
    return el("li", { className: result }, mark, text, ...remedy);
  }

  async function examine() {
    const mine = ++asked;
    /** @type {Finding[]} */
    const all = await get("doctor");
    if (mine !== asked) return;
    const rows = Object.keys(MARKS).flatMap((kind) => all.filter(({ result }) => result === kind));
    const faults = rows.filter(({ result }) => result === "failed").length;
    setWords(summary, faults ? `${faults} to mend first` : "all is ready to run");
    if (drawn === JSON.stringify(rows)) return;
    drawn = JSON.stringify(rows);
    list.replaceChildren(...rows.map(row));
    settle(list);
  }

  // The strip tells of an outage, and the next change asks again.
  const look = () => list.checkVisibility() && examine().catch(() => {});
  watch((status) => {
    const now = JSON.stringify(status && [status.state, status.devices, status.warnings]);
    if (now !== signs && status) look();
    signs = now;
  });
  onConfig(look);
  new ResizeObserver(look).observe(list);
  const again = action("Look again", examine, { id: `${id}-again`, className: "snug" });
  return box("doctor", box("bar", summary, again), list);
}
