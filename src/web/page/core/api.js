// Asks the daemon. Every request ends, with an answer or with a Refusal.

/** A guess: well above what a Pi needs for its slowest answer, six photographs. */
const PATIENCE_MS = 20_000;

/** Why the daemon did not do what was asked. With no `failure`, it gave no answer at all. */
export class Refusal extends Error {
  /** @param {Api.Failure | null} failure */
  constructor(failure) {
    super(failure?.message);
    this.failure = failure;
  }
}

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function ask(path, options) {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), PATIENCE_MS);
  let response;
  let answer;
  try {
    response = await fetch(`/api/${path}`, { ...options, signal: deadline.signal });
    answer = await response.json();
  } catch {
    throw new Refusal(null);
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/**
 * @template {keyof Api.Gets} Route
 * @param {Route} route
 * @param {number} [id] For a route that has one.
 * @returns {Promise<Api.Gets[Route]>}
 */
export const get = (route, id) => ask(route.replace("{id}", String(id)), {});

/**
 * @template {keyof Api.Posts} Route
 * @param {Route} route
 * @param {Api.Posts[Route]["body"]} [body]
 * @returns {Promise<Api.Posts[Route]["answer"]>}
 */
export const post = (route, body) =>
  ask(route, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body ?? {}) });

/**
 * Where one of a stored run's files is.
 * @param {number} id
 * @param {string} name
 */
export const runFile = (id, name) => `/api/runs/${id}/${encodeURIComponent(name)}`;

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
