// The cube as it lies in the robot, turning as the robot turns it.

import { SCHEMES, UNSEEN, looksOf } from "./colours.js";
import { Cube3D } from "./cube3d.js";
import { box, el, setText } from "./dom.js";
import { link, watch } from "./link.js";

function howToKnow() {
  if (link.status?.run) return "Not seen yet";
  return link.robot?.cameras.length === 0 ? "Enter your cube to see it" : "Solve reads the cube";
}

function wanted() {
  const { run, cube } = link.status ?? {};
  const stickers = (run ? run.lying : cube?.lying) ?? UNSEEN;
  const palette = run?.colours ?? cube?.colours ?? SCHEMES.western;
  return {
    stickers,
    palette,
    run,
    done: run?.steps_done ?? 0,
    key: `${stickers} ${palette} ${run?.steps_done} ${howToKnow()}`,
  };
}

/** @param {string} id */
export function createFollower(id) {
  const cube = new Cube3D({ id, name: "The cube as it lies in the robot" });
  const caption = el("p", { className: "quiet" });
  let shown = { done: 0, key: "" };
  let turning = false;

  /** Animates the latest step if the cube is just that one behind; otherwise it jumps. */
  async function follow() {
    if (turning) return;
    turning = true;
    for (let next = wanted(); next.key !== shown.key; next = wanted()) {
      const step = next.done === shown.done + 1 ? next.run?.steps[next.done - 1] : undefined;
      shown = next;
      setText(caption, next.stickers === UNSEEN ? howToKnow() : "");
      const looks = looksOf(next.stickers, next.palette);
      await cube.turn(step?.turn ? step.turn.split(" ") : [], looks, Math.min(200, 0.6 * (step?.ms ?? 0)));
    }
    turning = false;
  }
  watch(follow);
  return box("follower", cube.element, caption);
}
