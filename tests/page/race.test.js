// A day with visitors.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { OWNER, PHONE, SIDE_BY_SIDE, TOKENS, VISITOR, until, withPage } from "./rig.js";

const KIOSK = { config: TOKENS, token: OWNER, path: "#kiosk" };
const GUEST = { context: PHONE, token: VISITOR };

describe("visitors", SIDE_BY_SIDE, () => {
  test("a visitor races from their phone, every screen shows it, and nobody else can spoil it", () =>
    withPage(KIOSK, async ({ api, text, device, run, restart }) => {
      const racer = await device(GUEST);
      const other = await device(GUEST);
      await racer.page.fill("#race-name", "\u200b");
      await racer.page.click("#race-start");
      await racer.text(".failure", "Type a name");
      await racer.page.fill("#race-name", "\u202e<b>Ada</b>");
      await racer.page.click("#race-start");
      await other.text("#race-standing", "ready for <b>Ada</b>");
      assert.equal(await other.page.textContent("#race-scramble"), (await api("status")).race.scramble);
      assert.ok(await other.page.isDisabled("#scramble"));
      await racer.page.click("#race-go");
      await text("#kiosk-headline", "Go, <b>Ada</b>!");
      await racer.reload();
      assert.equal(await other.page.locator("#race-done").count(), 0);
      assert.equal((await other.api("race/finish", {})).problem, "race-over");

      const { robot_ms } = await until(async () => (await api("status")).race.robot_ms && (await api("status")).race);
      await run("scramble", { moves: 1 });
      await text("#kiosk-timer", (robot_ms / 1000).toFixed(1).slice(0, -1));
      await until(async () => (await api("status")).race.ms > 2600);
      await racer.page.tap("#race-done");
      await racer.text("#race-result", "place 1");
      await restart();
      for (const screen of [text, other.text]) await screen("#leaderboard bdi", /^<b>Ada<\/b>$/);
      assert.equal((await api("leaderboard"))[0].robot_ms, robot_ms);
    }));

  test("a restart calls a race off, and a visitor is never told to do what only the owner can", () =>
    withPage(KIOSK, async ({ page, api, device, restart, state, gone }) => {
      const racer = await device({ ...GUEST, path: "#setup" });
      assert.deepEqual(await racer.page.locator("nav a, main button").allTextContents(), [
        "Run",
        "Tutor",
        "Solve",
        "Scramble",
        "Race",
      ]);
      await racer.page.fill("#race-name", "Bo");
      await racer.page.press("#race-name", "Enter");
      await racer.page.click("#race-go");
      await restart();
      await racer.text("#race", "Your race is over");
      await state("idle");

      await api("solve", { paused: true });
      await racer.page.click("#stop");
      await racer.text("#messages", "Ask its owner");
      await page.click("#invite");
      await page.click("#agree");
      await racer.text("#messages", "Ask the robot's owner for a new one");
      await gone(".message.bad");
    }));

  test("in a loop the headline says how each run has ended", () =>
    withPage({ path: "#kiosk" }, async ({ page, api, text, unfold, state }) => {
      await api("demo", { action: "put-in-solved" });
      await unfold("#kiosk-more");
      await page.fill("#loop-pause", "2");
      await page.fill("#scramble-moves", "2");
      await page.click("#loop");
      await text("#kiosk-headline", /Solved · Next: Scramble in \d s/);
      await page.click("#loop");
      await state("idle");
      await text("#kiosk-best", "–");
    }));
});
