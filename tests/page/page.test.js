import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, withPage } from "./rig.js";

const browser = await launch();
after(() => browser.close());

const PHONE = { viewport: { width: 390, height: 844 } };

/** The colours of a 3D cube's or a net's stickers, as letters. */
const letters = (page, parent) =>
  page.locator(`${parent} .sticker`).evaluateAll((all) => all.map((sticker) => sticker.dataset.letter).join(""));

test("a cube is solved, shown, and kept in the history", () =>
  withPage(browser, {}, async ({ page, text, api, folder }) => {
    await page.waitForSelector('#run-camera path[d^="M"]', { state: "attached" });
    await page.click("#solve");
    await text("#verdict", "Solved");
    assert.equal((await api("status")).last_run.outcome, "solved");
    assert.equal(
      [...(await letters(page, "#run-net"))].sort().join(""),
      [..."BGORWY"].map((c) => c.repeat(9)).join(""),
    );

    await page.click("text=History");
    await text("#totals", "Solved 1 of 1");
    assert.equal(await page.locator("#plot circle").count(), 1);
    await page.waitForFunction(() => document.querySelector("#run-details img")?.naturalWidth > 0);
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("text=Download the record")]);
    await download.saveAs(join(folder, "run.tar"));
    assert.match(execFileSync("tar", ["-tf", join(folder, "run.tar")], { encoding: "utf8" }), /run-1\/record.json/);
    assert.equal((await api("runs/1/..%2F..%2Frobot.toml")).error, "not-found");
  }));

test("a run is stopped from any view on a phone, and reset by keyboard", () =>
  withPage(browser, { speed: 1, context: PHONE }, async ({ page, text, state, api }) => {
    await page.click("#solve");
    await text("#verdict", "Step 2 of");
    await page.click("text=Tutor");
    await page.locator("#undo").scrollIntoViewIfNeeded();
    assert.ok((await page.locator("#stop").boundingBox()).y < 100, "the stop stays in view");
    await page.click("#stop");
    await text("#reason-text", "Stopped by a request");
    assert.equal((await api("status")).last_run.outcome, "stopped");
    await page.press("#reset", "Enter");
    await state("idle");
    for (const view of ["Run", "Set-up", "History", "Tutor"]) {
      await page.click(`nav >> text=${view}`);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, `${view} fits the screen`);
    }
  }));

test("a refused scan is corrected by tapping stickers, and then solved", () =>
  withPage(browser, { flags: ["--smudge"] }, async ({ page, text, api, trueCube, errors }) => {
    await page.click("#solve");
    await page.waitForSelector("#correction .marked");
    const shown = (await api("status")).last_run.cube;

    // The robot has turned the cube over meanwhile, so find how the true one lies in this scan.
    const turns = "y y y y x y y y y x y y y y x y y y y x z y y y y z2 y y y y";
    const { states } = await api("tutor", { stickers: trueCube(), moves: turns });
    const byCentres = ({ stickers }) =>
      [...stickers].map((c) => "URFDLB"[[4, 13, 22, 31, 40, 49].findIndex((at) => stickers[at] === c)]);
    const wrong = (cube) => cube.flatMap((colour, at) => (colour === shown[at] ? [] : [at]));
    const truth = states.map(byCentres).sort((a, b) => wrong(a).length - wrong(b).length)[0];
    const tap = async (at, colour) => {
      await page.check(`#correction-brush input[value="${colour}"]`);
      await page.locator("#correction-faces .sticker").nth(at).click();
    };

    await tap(1, truth[1] === "U" ? "R" : "U");
    await page.click("#solve-corrected");
    await page.waitForSelector("#toast");
    assert.match(errors.pop(), /400/, "a wrong correction is refused");
    for (const at of [1, ...wrong(truth)]) await tap(at, truth[at]);
    await page.click("#solve-corrected");
    await text("#verdict", "Solved");
  }));

test("a calibration is dragged, learned and saved beside a person's comments", () =>
  withPage(browser, {}, async ({ page, text, api, folder, state }) => {
    const file = join(folder, "simulated-calibration.toml");
    writeFileSync(file, "# <b>blinds down</b>\n");
    await page.click("text=Set-up");
    const handle = page.locator(".handle").first();
    const { x, y } = await (await handle.waitFor(), handle.boundingBox());
    await page.mouse.move(x + 18, y + 18);
    await page.mouse.down();
    await page.mouse.move(x + 13, y + 14);
    await page.mouse.up();
    await handle.press("ArrowRight");
    await page.fill("#exposure", "156");
    await page.click("#save-calibration");
    await text("#calibration-note", "Saved to");
    assert.match(readFileSync(file, "utf8"), /^# <b>blinds down<\/b>\n[^]*exposure = 156[^]*corners = \[\[\d+, \d+\]/);

    await page.click("#calibrate");
    await text("#separation", "orange – red");
    assert.match(readFileSync(file, "utf8"), /blinds down[^]*orange = "#/);
    assert.equal((await api("calibration", { "camera.exposur": 1 })).error, "config");

    writeFileSync(file, "[colours]\nred = <img src=x>\n");
    await text("#warnings", "<img src=x>");
    await page.click('[aria-label="gripper by 10 degrees"]');
    await text("#joint-gripper", "10.0°");
    await page.click("#reset");
    await state("idle");
  }));

test("the tutor's hints lead from a scramble to a solved cube by either method", () =>
  withPage(browser, {}, async ({ page, text, tutor }) => {
    await page.click("text=Tutor");
    await text("#case", "Solved");
    for (const method of ["beginner", "cfop"]) {
      await page.selectOption("#tutor-method", method);
      await tutor("#tutor-scramble");
      if (await page.isVisible("#hint-cross")) await tutor("#hint-cross");
      if (method === "cfop" && (await page.isVisible("#pairs button"))) {
        const pair = await page.locator("#pairs button").last().textContent();
        await tutor(`#pairs >> text=${pair}`);
        assert.equal(await page.textContent('#pairs [aria-pressed="true"]'), pair);
      }
      for (let hints = 0; await page.isEnabled("#hint-all"); hints++) {
        assert.ok(hints < 60, "the hints go round in circles");
        await tutor(hints % 4 ? "#hint-all" : "#hint-step");
      }
      await text("#case", "Solved");
    }
  }));

test("the tutor's cube is turned, undone, saved, painted, and made on the robot", () =>
  withPage(browser, { context: { reducedMotion: "no-preference" } }, async ({ page, text, tutor, api }) => {
    await page.click("text=Tutor");
    await text("#case", "Solved");
    const cube = () => letters(page, "#tutor-cube");
    const solved = await cube();
    assert.equal(await page.locator("#keypad button").count(), 36);
    for (const key of ["r", "Shift+M", "Alt+f", "x"]) await page.keyboard.press(key);
    await tutor("#keep");
    const turned = await cube();
    assert.notEqual(turned, solved);
    for (let undone = 0; undone < 4; undone++) await tutor("#undo");
    assert.equal(await cube(), solved);
    await tutor("#restore");
    assert.equal(await cube(), turned);
    await tutor("#undo");

    // Three edges change places on top.
    await tutor("#paint");
    for (const [at, colour] of [
      [19, "R"],
      [10, "L"],
      [37, "F"],
    ]) {
      await page.check(`#paint-brush input[value="${colour}"]`);
      await page.locator("#paint-net .sticker").nth(at).click();
    }
    await tutor("#use-painted");
    assert.notEqual(await cube(), solved);

    await page.selectOption("#tutor-method", "cfop");
    await tutor("#take-over");
    await tutor('#keypad >> text="y"');
    await tutor("#hint-robot");
    const onScreen = await cube();
    await tutor("#take-over");
    assert.equal(await cube(), onScreen, "the real cube has followed");
    assert.deepEqual(
      (await api("runs")).map((run) => run.job),
      ["scan", "moves", "scan"],
    );
  }));
