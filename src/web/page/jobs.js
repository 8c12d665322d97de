// Starts a run and sees it to its end.

import { Refusal, get, post } from "./api.js";
import { link, watch } from "./link.js";

const LOST = "the robot went out of reach in mid-run, so nobody knows how far it got";

/**
 * Starts a job, and gives its record once it has ended, well or badly. It fails if the robot is lost before that.
 * @param {string} job
 * @param {object} body
 * @param {(id: number) => void} onStart
 * @returns {Promise<Run>}
 */
export async function runToEnd(job, body = {}, onStart = () => {}) {
  const { id } = await post(job, body);
  onStart(id);
  return new Promise((resolve, reject) => {
    const lose = () => (unwatch(), reject(new Refusal({ error: "interrupted", message: LOST })));
    async function check() {
      if (link.state === "offline" || link.state === "locked") return lose();
      if (!link.status || link.status.run?.id === id) return;
      // The events may still be from before the start; an answer is not.
      /** @type {Status} */
      const { run, last_run } = await get("status");
      if (run?.id === id) return;
      resolve(last_run?.id === id ? last_run : await get(`runs/${id}`));
      unwatch();
    }
    const unwatch = watch(() => check().catch(lose));
    check().catch(lose);
  });
}
