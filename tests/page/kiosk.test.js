// A day with visitors.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until, withPage } from "./rig.js";

test("a race outlasts a reload, ends by the space bar, and puts a name on the leaderboard as text", () =>
  withPage({ path: "#kiosk" }, async ({ page, api, tab, text, reload }) => {
    await tab("Race");
    await page.dblclick("#race-start");
    await page.waitForSelector("#race-done");
    await reload();
    await text("#kiosk-count", "1");
    await page.keyboard.press("Space");
    await page.waitForSelector("#race-name:focus");
    await page.keyboard.type("<b>Ada</b> L");
    await page.keyboard.press("Enter");
    await text("#leaderboard bdi", "<b>Ada</b> L");
    const [[entry], runs] = [await api("leaderboard"), await api("runs")];
    assert.deepEqual(
      [entry.robot_ms],
      runs.map(({ ms }) => ms),
    );
    await page.click("#leaderboard button");
    await page.click("#agree");
    await text("#leaderboard", "Nobody");

    await tab("Loop");
    await page.fill("#loop-pause", "600");
    await page.fill("#loop-moves", "2");
    await page.click("#loop");
    await text("#kiosk-headline", /Next: solve in \d+ s/);
    await page.click("#loop");
    await until(async () => (await api("status")).state === "idle");
  }));

test("the QR code's link shows a visitor only what they may do, until it is revoked", () =>
  withPage(
    { token: "the-owners-token", config: '[web]\ntoken = "the-owners-token"', path: "#kiosk" },
    async ({ page, daemon, tab, state }) => {
      await tab("Visitors");
      await page.click("#invite");
      await page.waitForSelector("#qr path");
      const link = await page.getAttribute("#qr", "href");
      await page.context().clearCookies();
      await page.request.get(link);
      await page.reload();
      await page.waitForSelector('body[data-role="visitor"] #kiosk-solve');
      const controls = await page.locator(":is(nav a, main a, main button, #stop):visible").allTextContents();
      assert.deepEqual(controls, [
        "Stop",
        "Run",
        "History",
        "Tutor",
        "Kiosk",
        "Solve",
        "Scramble",
        "Solve",
        "Full screen",
      ]);
      const headers = { Authorization: "Bearer the-owners-token" };
      await page.request.post(`${daemon.url}api/visitors`, { headers, data: { open: false } });
      await state("locked");
    },
  ));
