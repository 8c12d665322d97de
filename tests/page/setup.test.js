// From no config to a solved cube with nothing but the page, on a robot that is built wrongly, by a builder who errs.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { describe, test } from "node:test";
import { atStep, attend, check, chooseRobot, goOn, solveSlowly, watchTheDemo } from "./journey.js";
import { PHONE, SIDE_BY_SIDE, example, until, withPage } from "./rig.js";

const BLANK = { flags: ["--blank"], context: PHONE };
const SOLVER = { "solver.memory_mb": 8, "solver.time_ms": 0, "solver.threads": 1 };

/** Gives the first direction wrongly, and every other rightly. */
function wrongOnce(page) {
  let answers = 0;
  return async (truthfully) => (answers++ ? truthfully() : `.way:not([data-direction="${await watchTheDemo(page)}"])`);
}

describe("set-up", SIDE_BY_SIDE, () => {
  for (const [preset, joint, nudge] of [
    ["cubebot", "flipper", "#tune-more"],
    ["cubotino", "cover", "#tune-less"],
  ]) {
    test(`${preset}: a wrong answer does no harm, and a flip that falls short is found and mended`, () =>
      withPage(BLANK, async ({ page, api, text, state }) => {
        await chooseRobot(page, preset, SOLVER);
        assert.equal(await check(page, { answer: wrongOnce(page) }), "passed");
        await goOn(page, "positions");
        await goOn(page, "camera");
        assert.equal(await check(page), "failed");
        await text("#checks-prompt", "do not fit together");

        await page.click("#to-positions");
        await page.selectOption("#tune-joint", joint);
        await page.click("#go-out");
        await state("stopped");
        const tips = async () => (await api("demo")).joints.some(({ deg, marks_deg }) => deg >= marks_deg.tips + 0.4);
        await until(async () => (await tips()) || page.click(nudge, { delay: 100 }));
        await text(`#demo-${joint}`, "The cube tips over");
        await page.click("#save-out");
        await page.click("#positions-done");
        await state("idle");
        await goOn(page, "camera");
        assert.equal(await check(page), "passed");
        await goOn(page, "solve");
        await solveSlowly(page);
        assert.deepEqual((await api("demo")).collisions, []);
        await page.click("#overview");
        await text("#step-solve", "Done");
        await text("#step-speed", "Next");
      }));
  }

  test("six motors: a wrong answer does no harm, and neither a scrambled lesson nor a solved solve passes", () =>
    withPage(BLANK, async ({ page, api, text }) => {
      await chooseRobot(page, "six-motors", SOLVER);
      assert.equal(await check(page, { answer: wrongOnce(page) }), "passed");
      assert.equal((await api("config")).values.motors.up.reversed, true);
      await goOn(page, "camera");
      await page.click("#put-in-scrambled");
      await page.click("#calibrate");
      await text("#verdict", "Was the cube solved?");
      await page.click("#put-in-solved");
      await page.click("#calibrate");
      await text("#verdict", "has learned");
      await goOn(page, "solve");
      await page.click("#solve");
      await text("#verdict", "solved already");
      await page.click("#scramble");
      await text("#verdict", "Done");
      await solveSlowly(page);
    }));

  test("checks go on from a second device, after Show again, Not sure, a take-back and a restart", () =>
    withPage({ path: "#setup/joints", context: PHONE }, async ({ page, text, restart, device }) => {
      await page.click("#checks-begin");
      await page.click("#answer-yes");
      const other = await device();
      await atStep(other.page, "joints");
      const answers = ["#answer-again", "#answer-unsure", null, "#answer-back", null, null];
      const givingUp = (truthfully) => (answers.length ? (answers.shift() ?? truthfully()) : "#stop");
      assert.equal(await attend(other.page, { answer: givingUp }), "failed");

      await restart();
      await text("#checks", "You have already checked: Turntable");
      await text("#step", "To do");
      assert.equal(await check(page), "passed");
      await restart();
      await other.text("#step", "Done");
      await page.click("#overview");
      await page.goBack();
      await atStep(page, "joints");
    }));

  test("choices outlast a refusal and a reload, and a part that is ticked again has its own keys and a free pin", () =>
    withPage(BLANK, async ({ page, api, text, visit }) => {
      await page.click("#preset-cubotino");
      await page.setInputFiles("#cubotino-file", { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("hi") });
      await text(".failure", "uploaded file");
      await goOn(page, "parts");
      await page.selectOption("#part-camera", "none");
      await page.click("#parts-more");
      await page.fill("#part-more", "solver.memory_mb = 8\nsolver.thread = 1");
      await page.click("#step-next");
      await text(".failure", "threads");
      await page.reload();
      assert.equal(await page.inputValue("#part-camera"), "none");
      await page.fill("#part-more", "solver.memory_mb = 8");
      await goOn(page, "joints");

      const { button } = (await api("config")).values;
      for (const isThere of [false, true]) {
        await visit("setup/parts");
        await page.setChecked("#part-button", isThere);
        await page.check("#part-light");
        await goOn(page, "joints");
      }
      const { values } = await api("config");
      assert.deepEqual(values.button, button);
      assert.ok(!Object.values(values.display).includes(values.light.pin));
    }));

  test("a slider sends one jog at a time, and a position is refused where another is, saved, and undone", () =>
    withPage({ config: example("cubotino"), path: "#setup/positions" }, async ({ page, api, text, gone }) => {
      await page.selectOption("#tune-joint", "cover");
      await page.click("#save-shut");
      await text(".failure", "still stands at “Open");
      const sent = [];
      let release;
      const held = new Promise((resolve) => (release = resolve));
      await page.route("**/api/jog", async (route) => {
        sent.push(route.request().postDataJSON().to_us);
        await held;
        await route.continue();
      });
      for (const us of ["1400", "1450", "1470", "1510"]) await page.fill("#tune-slider", us);
      release();
      await until(async () => (await api("status")).pulses_us.cover === 1510);
      assert.deepEqual(sent, [1400, 1510]);
      await gone(".failure");
      await page.click("#save-shut");
      await text(".position", "1510");
      await page.click("#config-undo");
      await page.click("#agree");
      await text(".position", "1500");
    }));

  test("a refused jog names its limits or the joint to move first, and jogs that wait are dropped at a stop", () =>
    withPage({ path: "#setup/positions" }, async ({ page, api, text, spot, unfold }) => {
      await unfold("#jogging");
      await page.click("#jog-gripper-10");
      await text(".failure", "“Gripper” can only go from -2° to 50°");
      await page.mouse.click(...(await spot("#jog-flipper10")), { clickCount: 3 });
      await until(async () => (await api("status")).joints.flipper === 30);
      await page.click("#jog-turntable10");
      await text(".failure", "Move this first: Flipper");

      const held = [];
      await page.route("**/api/jog", (route) => held.push(route));
      await page.mouse.click(...(await spot("#jog-flipper1")), { clickCount: 3 });
      await until(() => held.length);
      await page.keyboard.press("Escape");
      await held[0].fulfill({ status: 202, json: {} });
      await text(".failure", "dropped");
      assert.equal(held.length, 1);
    }));

  test("measured times are saved from a second device, and go stale with a new speed", () =>
    withPage({ path: "#setup/times" }, async ({ page, api, text, device }) => {
      await page.click("#measure");
      await text("#findings", /Tip the cube: \d+ ms/);
      const other = await device({ path: "#setup/times" });
      await other.page.click("#proposal-save");
      await text("#step", "Done");
      await api("config", { changes: { "robot.speed_percent": 60 } });
      await text("#step", "Do again");
    }));

  test("a grid off the face and a wild white balance are told, and a saved grid shows on a second device", () =>
    withPage({ path: "#setup/camera" }, async ({ page, text, spot, reload, device, unfold }) => {
      const other = await device({ path: "#setup/camera" });
      const [x, y] = await spot(".handle >> nth=0");
      await page.mouse.move(x, y);
      await page.mouse.down();
      await page.mouse.move(x - 130, y - 90);
      await page.mouse.up();
      await reload();
      await text("#grid-note", "does not lie on");
      await page.click("#discard");
      await text("#grid-note", "by itself");
      await until(async () => Math.abs((await spot(".handle >> nth=0"))[0] - x) < 5);
      await page.press(".handle >> nth=0", "ArrowRight");
      await unfold("#camera-fields");
      await page.fill("#white-balance", "1");
      await page.click("#save-calibration");
      await text(".failure", "from 2000 to 10000");
      await page.fill("#white-balance", "");
      await page.click("#save-calibration");
      await other.text("#grid-note", "pinned");
    }));

  test("an edit is checked, kept, saved and undone, and one by hand is applied or taken back", () =>
    withPage({ path: "#setup/config" }, async ({ page, api, text, reload }) => {
      const { text: before, file } = await api("config");
      await page.fill("#config-text", `[robot]\nmechanisn = "two-grippers"\n${before}`);
      await reload();
      await text("#config-faults", "mechanism");
      await page.click("#line-2");
      await page.fill("#config-text", `[robot]\nspeed_percent = 70\n${before}`);
      await page.click("#config-save");
      await text("#config-note", "uses these settings");
      await page.click("#config-undo");
      await page.click("#agree");
      await until(async () => (await page.inputValue("#config-text")) === before);

      appendFileSync(file, "[records]\nkeep_runs =");
      await text("#config-note", "edited by hand");
      await page.click("#config-discard");
      await page.click("#agree");
      await text("#config-note", "uses these settings");
      appendFileSync(file, "[records]\nkeep_runs = 7\n");
      await page.click("#config-apply");
      await until(async () => (await api("config")).in_force);
      assert.match(await page.inputValue("#config-text"), /keep_runs = 7/);
    }));

  test("the computer is changed or switched off only after a question, which Escape closes", () =>
    withPage({}, async ({ page, text, visit, gone }) => {
      const asked = [];
      await page.route("**/api/system", (route) => {
        asked.push(route.request().postDataJSON().action);
        return route.fulfill({ json: {} });
      });
      const finding = { check: "motors", result: "failed", system: "i2c", failure: { error: "gpio", message: "off" } };
      await page.route("**/api/doctor", (route) => route.fulfill({ json: [finding] }));
      await visit("setup/computer");
      await page.dblclick("#poweroff");
      await page.click("#stop", { trial: true });
      await page.keyboard.press("Escape");
      await gone("#asking");
      await page.click("#turn-on-i2c");
      await page.click("#agree");
      await text("#power-note", "restarting");
      assert.deepEqual(asked, ["i2c", "reboot"]);
    }));
});
