// The page's main paths in Firefox and WebKit, which `make browser-test` runs. Neither takes Playwright's own protocol, so
// the same script runs inside the page in both.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { Daemon } from "./daemon.js";

const PATIENCE_MS = 240_000;
const WEBKIT_PORT = 4577;

/** Runs in the page: set-up of a robot that is built wrongly, a solve, a lesson and a race. Gives what it has seen. */
async function mainPaths() {
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const find = (selector) => document.querySelector(selector);
  async function until(check) {
    for (let tries = 0; tries < 1200; tries++, await sleep(50)) if (check()) return check();
    throw new Error(`it never came true: ${check}; the page says ${document.body.innerText}`);
  }
  const says = (selector, words) => until(() => find(selector)?.textContent.includes(words));
  async function click(selector) {
    (await until(() => find(`${selector}:not([aria-disabled="true"])`))).click();
    await sleep(400);
  }
  async function type(selector, value) {
    Object.assign(await until(() => find(selector)), { value }).dispatchEvent(new Event("input"));
    await sleep(400);
  }
  async function check() {
    await click("#checks-begin");
    for (let stage; stage !== "passed"; await sleep(300)) {
      stage = find("#checks-prompt")?.dataset.stage;
      if (stage === "failed") throw new Error(find("#checks-prompt").textContent);
      if (stage === "stop") await click("#stop");
      else if (stage === "direction")
        await click(`.way[data-direction="${(await until(() => find("#demo-move"))).dataset.direction}"]`);
      else if (find("#answer-yes")) await click("#answer-yes");
    }
  }
  for (const selector of ["#preset-cubebot", "#step-next", "#parts-more"]) await click(selector);
  await type("#part-more", "solver.memory_mb = 8\nsolver.time_ms = 0");
  await click("#step-next");
  await check();
  await click("#step-next");
  await type("#tune-slider", "95");
  await says("#demo-flipper", "tips over");
  for (const selector of ["#save-out", "#positions-done", "#step-next"]) await click(selector);
  await until(() => find("#cameras img")?.naturalWidth && find("#cameras path"));
  await check();
  for (const selector of ["#step-next", "#solve"]) await click(selector);
  await says("#verdict", "Your robot works");

  for (const selector of ["#nav-tutor", "#tutor-scramble"]) await click(selector);
  await until(() => find("#diagram"));
  while (find("#case").textContent !== "Solved") {
    await until(() => find('#hint[aria-busy="false"]'));
    find("#hint-all").click();
    await sleep(100);
  }

  await click("#nav-run");
  await type("#race-name", "Ada");
  for (const selector of ["#race-start", "#race-go"]) await click(selector);
  await sleep(2600);
  await click("#race-done");
  await says("#leaderboard", "Ada");
  return navigator.userAgent;
}

async function onABlankRobot(browse) {
  const daemon = new Daemon();
  await daemon.start({ flags: ["--blank"] });
  return browse(daemon.url).finally(() => daemon.remove());
}

const programCalled = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();

test("Firefox", () =>
  onABlankRobot(async (url) => {
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: programCalled("firefox-esr"),
      protocolTimeout: PATIENCE_MS,
    });
    try {
      const page = await browser.newPage();
      await page.goto(url);
      assert.match(await page.evaluate(mainPaths), /Firefox/);
    } finally {
      await browser.close();
    }
  }));

test("WebKit", () =>
  onABlankRobot(async (url) => {
    // It has no headless mode. Its own process group lets the display go with it.
    const driver = spawn("xvfb-run", ["-a", programCalled("WebKitWebDriver"), `--port=${WEBKIT_PORT}`], {
      detached: true,
      stdio: "ignore",
    });
    const ask = async (path, body) => {
      const response = await fetch(`http://127.0.0.1:${WEBKIT_PORT}/${path}`, {
        method: "POST",
        body: JSON.stringify(body),
      });
      return (await response.json()).value;
    };
    try {
      let session;
      for (let tries = 0; !session && tries < 100; tries++, await pause(200)) {
        session = await ask("session", { capabilities: { alwaysMatch: { timeouts: { script: PATIENCE_MS } } } }).catch(
          () => null,
        );
      }
      await ask(`session/${session.sessionId}/url`, { url });
      const script = `(${mainPaths})().catch(String).then(arguments[0])`;
      assert.match(
        JSON.stringify(await ask(`session/${session.sessionId}/execute/async`, { script, args: [] })),
        /^"Mozilla.*AppleWebKit/,
      );
    } finally {
      process.kill(-driver.pid);
    }
  }));
