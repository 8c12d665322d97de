// What the user has made is not lost.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { IN_PAIRS, until, withPage } from "./rig.js";

const fileOf = (daemon) => join(daemon.folder, "simulated-calibration.toml");

describe("drafts", IN_PAIRS, () => {
  test("a dragged grid outlasts a reload, is shown once saved, and a nudge moves one corner", () =>
    withPage({ path: "#setup" }, async ({ page, daemon, api, text, spot, reload }) => {
      writeFileSync(fileOf(daemon), "# <b>blinds down</b>\n");
      const grid = async () => (await page.waitForSelector(".handle")) && page.getAttribute("#setup-camera path", "d");
      const [x, y] = await spot(".handle >> nth=0");
      await page.mouse.move(x, y);
      await page.mouse.down();
      await page.mouse.move(x - 40, y - 30);
      await page.mouse.up();
      await page.fill("#exposure", "156");
      const dragged = await grid();
      await reload();
      assert.equal(await grid(), dragged);
      assert.equal(await page.inputValue("#exposure"), "156");
      await page.click("#save-calibration");
      await text("#calibration-note", "Saved to");
      assert.match(readFileSync(fileOf(daemon), "utf8"), /^# <b>blinds down<\/b>\n[^]*exposure = 156/);
      assert.ok(await page.isDisabled("#save-calibration"));

      await reload();
      await text("#grid-note", "pinned");
      assert.equal(await grid(), dragged);
      const { corners } = (await api("calibration")).values.grid;
      await page.press(".handle >> nth=0", "ArrowRight");
      await page.click("#save-calibration");
      await text("#calibration-note", "Saved to");
      assert.deepEqual(
        (await api("calibration")).values.grid.corners,
        corners.with(0, [corners[0][0] + 2, corners[0][1]]),
      );
    }));

  test("learning saves no trial, and keeps an edit that is made meanwhile", () =>
    withPage({ path: "#setup" }, async ({ page, daemon, api, text }) => {
      await page.selectOption("#rotation", "90");
      await page.click("#calibrate");
      await text("#message", "save or discard");
      await text("#calibration-note", "Not saved yet");
      assert.ok(!existsSync(fileOf(daemon)));
      await page.click("#discard");

      await page.route("**/api/calibrate", (route) => route.continue({ postData: { paused: true } }));
      await page.click("#calibrate");
      await text("#state", "paused");
      await page.fill("#exposure", "77");
      await api("resume", {});
      await text("#separation", "orange");
      await text("#calibration-note", "Not saved yet");
      assert.equal(await page.inputValue("#exposure"), "77");
    }));

  test("the tutor's lesson, painting and saved cube outlast a reload, and undo needs no network", () =>
    withPage({ path: "#tutor" }, async ({ page, tutor, letters, paint, reload, text }) => {
      const cube = () => letters("#tutor-cube");
      await tutor("#take-over");
      await tutor("#keep");
      const saved = await cube();
      await tutor("#tutor-scramble");
      await tutor("#hint-step");
      const [oneMove, hint] = [await cube(), await page.textContent(".hint")];
      await tutor("#hint-step");
      const twoMoves = await cube();

      await page.click("#paint");
      await paint("painter", 18, "U");
      await paint("painter", 19, "U");
      const painted = await letters("#painter-net");
      await reload();
      assert.equal(await letters("#painter-net"), painted);
      await page.click("#painter-close");
      await page.click("#paint");
      assert.equal(await letters("#painter-net"), painted);
      await page.click("#painter-close");
      assert.equal(await cube(), twoMoves);

      await page.route("**/api/tutor", (route) => route.abort());
      await tutor("#tutor-scramble");
      await text("#message", "did not answer");
      await tutor("#undo");
      assert.deepEqual([await cube(), await page.textContent(".hint")], [oneMove, hint]);
      await page.unroute("**/api/tutor");
      await tutor("#restore");
      assert.equal(await cube(), saved);
    }));

  test("an old run stays open while another ends, the window changes, or the page is loaded again", () =>
    withPage({ path: "#history" }, async ({ page, run, text, reload }) => {
      await run("moves", { moves: "D" });
      await run("moves", { moves: "D'" });
      await page.click('#runs [value="1"]');
      await run("moves", { moves: "D2" });
      await until(async () => (await page.locator("#runs li").count()) === 3);
      await page.setViewportSize({ width: 390, height: 720 });
      for (const next of [reload, () => {}]) {
        await text("#run-details h2", "Run 1:");
        assert.equal(await page.getAttribute("#download", "href"), "/api/runs/1/download");
        await next();
      }
    }));
});
