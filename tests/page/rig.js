// A daemon on a simulated robot, and its page in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { launch } from "./browser.js";

const BINARY = resolve(process.env.CUBEBOT ?? "target/debug/cubebot");
const SOLVER = "[solver]\nmemory_mb = 8\ntime_ms = 0\nthreads = 1\n";
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };
/** Much of a test is waiting, which leaves the cores to a second page of the same browser. */
export const IN_PAIRS = { concurrency: 2 };
const LAPTOP = { viewport: { width: 1280, height: 720 } };

const browser = await launch();
const cache = mkdtempSync(join(tmpdir(), "cubebot-page-cache-"));
after(async () => {
  await browser.close();
  rmSync(cache, { recursive: true });
});

/** One of the examples in config/. */
export const example = (name) => readFileSync(`config/${name}.toml`, "utf8");

/** Waits until `check` gives something true, and gives that. */
export async function until(check) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await pause(25)) {
    const result = await check();
    if (result) return result;
  }
  assert.fail(`it never came true: ${check}`);
}

class Daemon {
  folder = mkdtempSync(join(tmpdir(), "cubebot-page-"));
  #options = { cwd: this.folder, env: { ...process.env, STATE_DIRECTORY: this.folder, CACHE_DIRECTORY: cache } };
  #demo = ["demo", "--json", "--config", "robot.toml", "--seed", "1"];

  /** After an end, it comes back at the same address. */
  async start({ flags = [], speed = 50, config = "" } = {}) {
    writeFileSync(join(this.folder, "robot.toml"), config.includes("[solver]") ? config : `${config}\n${SOLVER}`);
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const serve = [...this.#demo, "--serve", "--listen", listen, "--speed", String(speed), ...flags];
    this.process = spawn(BINARY, serve, { ...this.#options, stdio: ["ignore", "pipe", "ignore"] });
    const ended = once(this.process, "exit").then(() => ['{"url": "the daemon has ended"}']);
    const [line] = await Promise.race([once(createInterface(this.process.stdout), "line"), ended]);
    this.url = new URL("/", JSON.parse(line).url).href;
  }

  async end() {
    if (this.process.exitCode === null && this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  /** The cube that the robot was given, as a robot with a good camera reads it. */
  trueCube() {
    const folder = join(this.folder, "other");
    const options = { ...this.#options, env: { ...this.#options.env, STATE_DIRECTORY: folder }, stdio: "pipe" };
    return JSON.parse(execFileSync(BINARY, [...this.#demo, "--speed", "100"], options)).cube;
  }
}

/** What tests do with a page and its daemon. */
function toolsFor(page, daemon) {
  const api = async (route, data) => {
    const url = `${daemon.url}api/${route}`;
    return (await (data ? page.request.post(url, { data }) : page.request.get(url))).json();
  };
  const state = (state) => page.waitForSelector(`body[data-state="${state}"]`);
  return {
    page,
    daemon,
    api,
    state,
    text: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor(),
    view: async (title) => {
      await page.click(`nav >> text=${title}`);
      await page.waitForSelector(`section[aria-label="${title}"]`);
    },
    tab: (title) => page.locator(".tab-strip button:visible", { hasText: title }).click(),
    reload: async () => (await page.reload(), page.waitForSelector("body[data-role]")),
    /** Has a run made without the page, and gives its record. */
    run: async (job, body = {}) => {
      const { id, message } = await api(job, body);
      assert.ok(id, message);
      return until(async () => {
        const { last_run } = await api("status");
        return last_run?.id === id && last_run;
      });
    },
    /** Clicks in the tutor, and waits until it has caught up. */
    tutor: async (selector) => {
      if (selector) await page.click(selector);
      await page.waitForSelector('.tutor[aria-busy="false"]', { state: "attached" });
    },
    /** The colours of a 3D cube's or a net's stickers, as initials. */
    letters: (parent) =>
      page.locator(`${parent} .sticker`).evaluateAll((all) => all.map((sticker) => sticker.dataset.letter).join("")),
    /** Paints one sticker in an editor. */
    paint: async (editor, at, letter) => {
      await page.click(`#${editor} .side-${"URFDLB"[Math.floor(at / 9)]}`);
      await page.check(`#${editor} .brush input[value="${letter}"]`);
      await page
        .locator(`#${editor} .easel .sticker`)
        .nth(at % 9)
        .click();
    },
    /** The middle of a control, once it takes taps. */
    spot: async (selector) => {
      await page.click(selector, { trial: true });
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      return [x + width / 2, y + height / 2];
    },
  };
}

/** Runs `work` with the page open, and fails if the page threw or broke its security policy. */
export async function withPage({ context = LAPTOP, path = "", ...settings }, work) {
  const daemon = new Daemon();
  const [page] = await Promise.all([browser.newPage({ reducedMotion: "reduce", ...context }), daemon.start(settings)]);
  try {
    const errors = [];
    // Refusals and outages are what these tests bring about.
    const isNews = (message) => message.type() === "error" && !message.text().startsWith("Failed to load resource");
    page.on("console", (message) => isNews(message) && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.stack));
    page.setDefaultTimeout(PATIENCE_MS);
    if (process.env.PAGE_FOLDER) {
      // For work on the page: its files come from the disk, so the binary need not be built again.
      const file = (route) =>
        join(process.env.PAGE_FOLDER, new URL(route.request().url()).pathname.slice(1) || "index.html");
      await page.route(/\/([\w-]+\.(js|css))?$/, (route) => route.fulfill({ path: file(route) }));
    }
    // A link with a token sets its cookie, and leads on to the plain address.
    if (settings.token) await page.request.get(`${daemon.url}?token=${settings.token}`);
    await page.goto(daemon.url + path);
    const tools = toolsFor(page, daemon);
    const ready = settings.flags?.includes("--blank") ? "#wizard" : 'body[data-role][data-state="idle"]';
    await page.waitForSelector(ready).catch((error) => assert.fail(errors[0] ?? error));
    await work(tools);
    assert.deepEqual(errors, []);
  } catch (error) {
    console.error(`The page says: ${await page.textContent("#message").catch(() => "nothing")}`);
    throw error;
  } finally {
    await page.close();
    await daemon.end();
    rmSync(daemon.folder, { recursive: true });
  }
}
