// The config's text, and the robot's computer.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { test } from "node:test";
import { until, withPage } from "./rig.js";

test("an edit is checked, kept, saved and undone, and one by hand is neither lost nor taken up unasked", () =>
  withPage({ path: "#robot" }, async ({ page, api, text, reload }) => {
    await text("#config-note", "in force");
    const { text: before, file } = await api("config");
    await page.fill("#config-text", `[robot]\nmechanisn = "two-grippers"\n${before}`);
    await reload();
    await text("#config-note button", /Line 2.*mechanism/);
    await page.fill("#config-text", `[robot]\nmechanism = "two-grippers"\n${before}`);
    await page.click("#config-save");
    await text("#config-note", "Saved");
    await page.waitForSelector('#tune-joint option[value="down_jaw"]', { state: "attached" });
    await page.click("#config-undo");
    await page.click("#agree");
    await until(async () => (await page.inputValue("#config-text")) === before);

    await page.click("#config-redo");
    await until(async () => (await page.inputValue("#config-text")).includes("two-grippers"));

    await page.fill("#config-text", `# mine\n${before}`);
    appendFileSync(file, "[records]\nkeep_runs = 7\n");
    await text("#config-note", "has changed since");
    await page.click("#config-discard");
    await page.click("#agree");
    assert.equal((await api("config")).in_force, false);
    await page.click("#config-take-up");
    await until(async () => (await api("config")).in_force);
    assert.match(await page.inputValue("#config-text"), /keep_runs = 7/);
  }));

test("the computer is changed or switched off only after a question, which leaves the stop in reach", () =>
  withPage({}, async ({ page, view, text }) => {
    const asked = [];
    await page.route("**/api/system", (route) => {
      asked.push(route.request().postDataJSON().action);
      return route.fulfill({ json: {} });
    });
    const finding = { check: "motors", result: "failed", message: "I2C is off", system: "i2c" };
    await page.route("**/api/doctor", (route) => route.fulfill({ json: [finding] }));
    await view("Robot");
    await page.dblclick("#poweroff");
    await page.click("#stop", { trial: true });
    await page.click("#cancel");
    await page.click("#robot-doctor >> text=Turn I2C on");
    await page.click("#agree");
    await text("#robot-doctor-summary", "restarting");
    assert.deepEqual(asked, ["i2c", "reboot"]);
  }));
