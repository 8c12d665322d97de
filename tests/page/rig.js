// A daemon on a simulated robot, and its page in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const BINARY = resolve(process.env.CUBEBOT ?? "target/debug/cubebot");
const CONFIG = "[solver]\nmemory_mb = 8\ntime_ms = 0\nthreads = 1\n";

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}

/** Runs `work` with the page open, and fails if the page logged an error that `work` did not take. */
export async function withPage(browser, { flags = [], speed = 20, context = {} }, work) {
  const folder = mkdtempSync(join(tmpdir(), "cubebot-page-"));
  writeFileSync(join(folder, "robot.toml"), CONFIG);
  const options = { cwd: folder, env: { ...process.env, STATE_DIRECTORY: folder, CACHE_DIRECTORY: folder } };
  const demo = ["demo", "--json", "--config", "robot.toml", "--seed", "1"];
  const serve = [...demo, "--serve", "--listen", "127.0.0.1:0", "--speed", String(speed), ...flags];
  const daemon = spawn(BINARY, serve, { ...options, stdio: ["ignore", "pipe", "inherit"] });
  const page = await browser.newPage({ reducedMotion: "reduce", ...context });
  try {
    const { url } = JSON.parse((await once(createInterface(daemon.stdout), "line"))[0]);
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.message));
    page.setDefaultTimeout(90_000);
    if (process.env.PAGE_FOLDER) {
      // For work on the page: its files come from the disk, so the binary need not be built again.
      const path = (route) => join(process.env.PAGE_FOLDER, route.request().url().slice(url.length) || "index.html");
      await page.route(/\/(\w+\.(js|css))?$/, (route) => route.fulfill({ path: path(route) }));
    }
    await page.goto(url);
    const rig = {
      page,
      folder,
      errors,
      state: (state) => page.waitForSelector(`body[data-state="${state}"]`),
      text: (selector, text) => page.locator(selector, { hasText: text }).waitFor(),
      api: async (route, data) =>
        (
          await (data ? page.request.post(`${url}api/${route}`, { data }) : page.request.get(`${url}api/${route}`))
        ).json(),
      /** The cube that the robot was given, as a robot with a good camera reads it. */
      trueCube: () => JSON.parse(execFileSync(BINARY, [...demo, "--speed", "100"], { ...options, stdio: "pipe" })).cube,
      /** Clicks in the tutor, and waits until it has caught up. */
      tutor: async (selector) => {
        await page.click(selector);
        await page.waitForSelector('#tutor-view[aria-busy="false"]');
      },
    };
    await rig.state("idle");
    await work(rig);
    assert.deepEqual(errors, []);
  } finally {
    await page.close();
    daemon.kill();
    if (daemon.exitCode === null) await once(daemon, "exit");
    rmSync(folder, { recursive: true });
  }
}
