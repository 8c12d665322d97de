// The stop. It is sent whatever the page believes, and unless the robot confirms it, the user is told.

import { Refusal, post } from "./api.js";
import { byId } from "./dom.js";
import { watch } from "./link.js";
import { setAlarm } from "./messages.js";

/** A guess at how long somebody can watch a robot go on before needing another way to stop it. */
const CONFIRM_MS = 1000;
const UNCONFIRMED = "the stop did not get through. Press the robot's own button, or cut its power";

let confirmed = 0;
/** Counts the presses, and the times that the robot went out of sight. */
let breaks = 0;

/**
 * For motion that is asked for now and sent later. Gives a check, which fails if a stop or an outage came between.
 */
export function unlessStopped() {
  const before = breaks;
  return () => {
    if (breaks !== before)
      throw new Refusal({ error: "state", message: "what still waited to move the robot was dropped" });
  };
}

async function stop() {
  breaks++;
  const before = confirmed;
  const warn = () => confirmed === before && setAlarm(UNCONFIRMED);
  setTimeout(warn, CONFIRM_MS);
  await post("stop").then(() => (confirmed++, setAlarm("")), warn);
}

// A finger that slides off a button makes no click, so the stop acts as it goes down.
byId("stop").addEventListener("pointerdown", stop);
byId("stop").addEventListener("click", stop);
document.addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && stop());
watch((status) => {
  if (!status) breaks++;
  if (status?.reason?.error === "stopped") setAlarm("");
});
