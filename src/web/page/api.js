// Asks the daemon. Every request ends, with an answer or with a Refusal.

/** A guess: well above what a Pi needs for its slowest answer, six photographs. */
const PATIENCE_MS = 20_000;

/** Why a request came to nothing. The code is the daemon's, or "offline" if it gave no answer. */
export class Refusal extends Error {
  /** @param {Failure} failure */
  constructor({ error, message, stickers, faults }) {
    super(message);
    this.code = error;
    /** The stickers at fault, if it is about a cube. */
    this.stickers = stickers ?? [];
    /** Each thing that is wrong, if it is about a config. */
    this.faults = faults ?? [message];
  }
}

/**
 * @param {string} route
 * @param {RequestInit} options
 */
async function ask(route, options) {
  let response, answer;
  try {
    response = await fetch(`/api/${route}`, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
    answer = await response.json();
  } catch {
    throw new Refusal({ error: "offline", message: "the robot did not answer; check the network, and try again" });
  }
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/** @param {string} route */
export const get = (route) => ask(route, {});

/**
 * @param {string} route
 * @param {object} body
 */
export const post = (route, body = {}) =>
  ask(route, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/**
 * Where one of a stored run's files is.
 * @param {number} id
 * @param {string} name
 */
export const runFile = (id, name) => `/api/runs/${id}/${encodeURIComponent(name)}`;
