// The page keeps no idea of its own of the cube in the robot.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { IN_PAIRS, example, until, withPage } from "./rig.js";

const NO_CAMERA = '[robot]\nmechanism = "six-motors"\n[camera]\nkind = "none"';

const isSolved = (stickers) => /^((.)\2{8}){6}$/.test(stickers);

describe("the cube in the robot", IN_PAIRS, () => {
  test("a whole lesson on six motors ends solved, through a reload, a scramble and a hint made by hand", () =>
    withPage({ config: example("six-motors"), speed: 20 }, async ({ page, run, api, view, tutor, text, reload }) => {
      await run("calibrate");
      await run("scramble");
      await view("Tutor");
      await page.selectOption("#tutor-method", "cfop");
      await tutor();
      await tutor("#take-over");
      assert.ok(await page.isDisabled("#scheme"));
      const held = async () => (await api("status")).cube.held;

      await tutor("#tutor-scramble");
      await tutor("#undo");
      await text("#robot-note", "has this cube");
      await tutor("#hint-all");
      const hint = await page.textContent("#hint-moves");
      await tutor("#hint-robot");
      await text("#robot-note", "has this cube");
      assert.equal(await page.textContent("#hint-moves"), hint);

      const { id } = (await api("status")).last_run;
      await page.route("**/api/status", async (route) => {
        const response = await route.fetch();
        // The page never hears how this step has ended.
        if ((await response.json()).last_run.id === id) await route.fulfill({ response });
      });
      await Promise.all([page.waitForResponse("**/api/moves"), page.click("#hint-robot")]);
      await until(async () => (await api("status")).last_run.id > id);
      await page.unrouteAll({ behavior: "ignoreErrors" });
      await reload();
      await text("#robot-note", "has this cube");

      while ((await page.textContent("#case")) !== "Solved") await tutor("#hint-robot");
      assert.ok(isSolved(await held()));
      assert.deepEqual((await run("solve")).steps, []);

      await run("scramble");
      await text("#robot-note", "take it over again");
    }));

  test("with no camera, Solve asks for the cube, takes what was typed, and solves the robot's own scramble", () =>
    withPage({ config: NO_CAMERA }, async ({ page, api, text, state }) => {
      const press = async (button) => {
        const before = (await api("status")).last_run?.id;
        await page.click(button);
        const status = await until(async () => {
          const status = await api("status");
          return status.last_run?.id !== before && status;
        });
        await state("idle");
        return status;
      };
      await page.click("#solve");
      const { stickers } = await api("tutor", { moves: "R U F" });
      const emoji = { U: "🟨", R: "🟧", F: "🟩", D: "⬜", L: "🟥", B: "🟦" };
      await page.fill("#given-text", [...stickers].map((letter) => emoji[letter]).join(""));
      await page.click("#use-given");
      await text("#given-how", "yellow on top and green in front");
      assert.equal((await press("#solve")).last_run.cube, stickers);

      const scrambled = (await press("#scramble")).cube.lying;
      const { last_run, cube } = await press("#solve");
      assert.deepEqual([last_run.cube, isSolved(cube.lying)], [scrambled, true]);

      await api("jog", { joint: "up", by_deg: 90 });
      await text("#run-view .follower", "Enter your cube");
      await page.click("#solve");
      await page.waitForSelector("#giving");
    }));

  test("six colours are named together, so a bluish green is still the green", () =>
    withPage({ config: NO_CAMERA }, async ({ api, text }) => {
      const { stickers } = await api("tutor", {});
      const colours = [
        [230, 230, 240],
        [190, 30, 50],
        [14, 135, 167],
        [210, 220, 60],
        [240, 90, 40],
        [10, 60, 190],
      ];
      await api("cube", { cube: stickers, colours });
      await text("#given-how", "white on top and green in front");
    }));
});
