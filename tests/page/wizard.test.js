// From no config to a first solve, with nothing but the page.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { walkThroughSetUp } from "./journey.js";
import { PHONE, withPage } from "./rig.js";

const BLANK = { flags: ["--blank"], context: PHONE };
const SOLVER = { "solver.memory_mb": 8, "solver.time_ms": 0, "solver.threads": 1 };

test("the wizard opens by itself, and leads to a slow solve", () =>
  withPage(BLANK, async ({ page, api }) => {
    await walkThroughSetUp(page, { preset: "cubebot", changes: SOLVER });
    const [{ last_run }, { values }] = [await api("status"), await api("config")];
    assert.deepEqual([last_run.outcome, last_run.speed_percent], ["solved", 40]);
    assert.deepEqual([values.button, values.light.pin, values.solver.memory_mb], [undefined, 27, 8]);
  }));

test("the wizard's choices outlast a refusal and a reload, and so does an open question", () =>
  withPage(BLANK, async ({ page, api, text }) => {
    await page.click("#preset-cubotino");
    await page.setInputFiles("#cubotino-file", { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("hello") });
    await text("#strip.failure", "uploaded file");
    await page.dblclick("#wizard-next");
    await page.selectOption("#part-camera", "none");
    await page.fill("#part-more", "solver.memory_mb = 8\nsolver.thread = 1");
    await page.click("#wizard-next");
    await text("#strip.failure", "threads");
    assert.equal((await api("config")).text, null);

    await page.reload();
    assert.equal(await page.inputValue("#part-camera"), "none");
    await page.fill("#part-more", "solver.memory_mb = 8");
    await page.click("#wizard-next");
    await page.waitForSelector('body[data-sight="none"] #wizard-doctor li');
    await page.click("#wizard-next");
    await page.click("#checks-begin");
    await text("#checks-prompt", "Are its joints at rest");
    await page.reload();
    await page.click("#checks-no");
    await text('#checks-prompt[data-stage="failed"]', "Nothing has moved");
    await text("#wizard-next", "Skip");
  }));

test("checks that were begun elsewhere are answered here, and the parts step leaves an edit by hand waiting", () =>
  withPage({ path: "#wizard", config: '[camera]\nkind = "none"' }, async ({ page, api, text, state }) => {
    await api("checks", { attendant: "terminal" });
    await text("#checks-prompt", "Are its joints at rest");
    await page.click("#checks-no");
    await state("idle");

    const { file, text: before } = await api("config");
    writeFileSync(file, `[board]\nport = "/dev/ttyUS"\n${before}`);
    for (const step of ["aim", "parts"]) {
      await page.click("#wizard-back");
      await page.waitForSelector(`#wizard[data-step="${step}"]`);
    }
    await page.check("#part-light");
    await page.click("#wizard-next");
    await page.waitForSelector('#wizard[data-step="aim"]');
    const { values, edited_by_hand } = await api("config");
    assert.deepEqual([values.board.port, values.light.pin, edited_by_hand], ["/dev/ttyUS", 27, true]);
  }));
