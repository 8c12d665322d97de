// Each view has its picture, its main action and its result on one screen.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { PHONE, withPage } from "./rig.js";

const SIZES = [
  [360, 640],
  [390, 720],
  [1280, 720],
];

/** Runs in the page. Gives those of `wanted` that are not whole in sight, and each label that overflows. */
function misfits(wanted) {
  const main = document.querySelector("main");
  const room = main.getBoundingClientRect();
  const isInSight = (selector) => {
    const { top, right, bottom, left, height } = document.querySelector(selector).getBoundingClientRect();
    return height > 15 && top >= room.top && bottom <= room.bottom && left >= 0 && right <= room.right;
  };
  const overflows = (element) => element.scrollWidth > element.clientWidth + 1;
  const labels = [...document.querySelectorAll("button, .button, nav a, header, html, main")].filter(overflows);
  return [...wanted.filter((selector) => !isInSight(selector)), ...labels.map((label) => label.textContent)];
}

test("every screen fits a phone and a laptop, with the stop in one place", () =>
  withPage({ context: PHONE }, async ({ page, run, view, tab, tutor }) => {
    const stops = new Map();
    async function fits(...wanted) {
      for (const [width, height] of SIZES.toReversed()) {
        await page.setViewportSize({ width, height });
        assert.deepEqual(await page.evaluate(misfits, wanted), [], `at ${width} px`);
        const stop = await page.locator("#stop").boundingBox();
        assert.deepEqual(stop, stops.get(width) ?? stop);
        stops.set(width, stop);
      }
    }
    await run("solve");
    await fits("#run-cube", "#run-camera", "#solve", "#verdict", "#pause");
    await view("History");
    await page.waitForSelector("#runs button");
    await fits("#totals", "#plot", "#runs button");
    await page.click("#runs button");
    await page.waitForFunction(() => document.querySelector("#run-details img")?.naturalWidth);
    await fits("#run-details h2", "#run-details img", "#download");
    await view("Set-up");
    await fits("#setup-camera", "#save-calibration", "#calibrate", "#calibration-note");
    await view("Tutor");
    await tutor("#tutor-scramble");
    await fits("#tutor-cube", "#hint-step", "#case", "#advice", '.keys [value="z2"]');
    assert.equal(await page.locator("#tutor-cube").evaluate((cube) => getComputedStyle(cube).touchAction), "none");
    await tab("Cube");
    await page.click("#paint");
    await fits("#painter-net", "#painter .easel", "#painter .brush", "#painter .note", "#use-painted");
    await view("Tuning");
    await fits("#tuning-camera", "#tune-slider", "#tune-reading", "#tune-note");
    await view("Robot");
    await fits("#config-text", "#config-note", "#config-save", "#open-wizard");
    await view("Kiosk");
    await fits("#kiosk-headline", "#kiosk-camera", "#kiosk-cube", "#leaderboard", "#kiosk-solve");
  }));

test("every file of the page is built into the binary", () => {
  const listed = readFileSync("src/web/server/assets.rs", "utf8");
  const files = readdirSync("src/web/page").filter((name) => !name.endsWith(".d.ts"));
  assert.deepEqual(
    files.filter((name) => !listed.includes(`"${name}",`)),
    [],
  );
});
