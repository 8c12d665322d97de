// Errors are shown where they belong, in words that can be acted on here.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { IN_PAIRS, PHONE, example, withPage } from "./rig.js";

const marked = (page, parent) =>
  page
    .locator(`${parent} .sticker`)
    .evaluateAll((all) => all.flatMap((sticker, at) => (sticker.matches(".marked") ? [at] : [])));

describe("advice", IN_PAIRS, () => {
  test("a painting's faults are marked on its stickers and named by colour, and the painting is the first suspect", () =>
    withPage({ context: PHONE, path: "#tutor" }, async ({ page, tab, text, paint, letters }) => {
      await tab("Cube");
      await page.click("#paint");
      await text("#painter .hold", "green centre towards you, white on top");
      await paint("painter", 19, "U");
      await page.click("#use-painted");
      await text("#painter .note", "10 white, 8 green");
      assert.ok((await marked(page, "#painter-net")).includes(19));

      // From the front's top edge, the arrow leads on to the top face's front edge.
      await page.click("#painter .side-F");
      await page.locator("#painter .easel .sticker").nth(1).press("ArrowUp");
      await page.keyboard.press("g");
      assert.equal((await letters("#painter-net"))[7], "G");
      await page.click("#use-painted");
      await text("#painter .note", "As painted, an edge is the wrong way round");
      assert.deepEqual(await marked(page, "#painter-net"), [7, 19]);
    }));

  test("a refused scan points to its correction, whose edits outlast a refusal, a stop and a reload", () =>
    withPage({ flags: ["--smudge"] }, async ({ page, daemon, api, text, state, paint, letters, reload, view }) => {
      await view("Tutor");
      await page.click("#take-over");
      await page.click("#correct-take-over");
      await page.waitForSelector("#painter .marked");
      await view("Run");
      await page.click("#correct");
      assert.doesNotMatch(await page.textContent("#verdict"), /order|[URFDLB]\d|`/);
      const shown = (await api("status")).last_run.cube;

      // The robot has turned the cube over meanwhile, so find how the true one lies in this scan.
      const turns = "y y y y x y y y y x y y y y x y y y y x z y y y y z2 y y y y";
      const { states } = await api("tutor", { stickers: daemon.trueCube(), moves: turns });
      const byCentres = ({ stickers }) =>
        [...stickers].map((c) => "URFDLB"[[4, 13, 22, 31, 40, 49].findIndex((at) => stickers[at] === c)]);
      const wrong = (cube) => cube.flatMap((colour, at) => (colour === shown[at] ? [] : [at]));
      const truth = states.map(byCentres).sort((a, b) => wrong(a).length - wrong(b).length)[0];
      for (const at of wrong(truth)) await paint("correction", at, truth[at]);
      const edited = await letters("#correction-net");

      const solveAs = (body) => page.route("**/api/solve", (route) => route.continue({ postData: body }), { times: 1 });
      await solveAs({ cube: [..."URFDLB"].map((face) => face.repeat(9)).join("") });
      await page.click("#solve-corrected");
      await state("busy");
      await page.click("#correct");
      await text("#correction .note", "At most 9 stickers");

      await solveAs({ paused: true });
      await page.click("#solve-corrected");
      await state("busy");
      await page.click("#stop");
      await page.click("#reset");
      await state("idle");
      await reload();
      await page.click("#correct");
      await text("#correction .note", "Your edits are kept. The new scan did not end");
      assert.equal(await letters("#correction-net"), edited);
      await page.click("#solve-corrected");
      await text("#verdict", "Solved");
      assert.ok(await page.isHidden("#correct"));
    }));

  test("a CUBOTino at rest is offered its reading position, and a crossed grid is explained", () =>
    withPage({ config: example("cubotino"), path: "#setup" }, async ({ page, daemon, api, text, spot }) => {
      await text("#setup-camera .caption", "only in the reading position");
      await page.click("#to-view");
      await page.waitForFunction(() => document.querySelector(".sampled .sticker").dataset.letter);
      assert.ok((await api("status")).in_view);

      await page.press(".handle >> nth=0", "ArrowLeft");
      const [[x, y], [farX, farY]] = [await spot(".handle >> nth=0"), await spot(".handle >> nth=2")];
      await page.mouse.move(x, y);
      await page.mouse.down();
      await page.mouse.move(x + 0.75 * (farX - x), y + 0.75 * (farY - y));
      await page.mouse.up();
      await text("#setup-camera .caption", "within the other three");
      await page.click("#save-calibration");
      await text("#message", "within the other three");

      writeFileSync(join(daemon.folder, "simulated-calibration.toml"), "[colours]\nred = <img src=x>\n");
      await page.click("#more");
      await text("#all-messages", "<img src=x>");
    }));

  test("with no camera, the cube is given on the page, and an impossible one is not sent", () => {
    const config = example("six-motors").replace(/\[cameras\.upper\][^]*?device = 2/, '[camera]\nkind = "none"');
    return withPage({ config, context: PHONE }, async ({ page, text, paint, api }) => {
      await page.click("#give");
      await paint("giving", 0, "R");
      await page.click("#giving-close");
      await page.click("#solve");
      await page.click("#use-given");
      await text("#giving .note", "8 white, 10 red");
      assert.equal((await api("status")).last_run, null);
      const { stickers } = await api("tutor", { moves: "R U F" });
      await page.fill("#given-text", stickers.replace(/^./, "D"));
      await page.click("#given-read");
      await text("#giving .note", "10 yellow");
      assert.ok((await marked(page, "#giving-net")).includes(0));
      await page.fill("#given-text", stickers);
      await page.press("#given-text", "Enter");
      await text("#giving .note", "Read.");
      await page.click("#use-given");
      await text("#given-how", "white on top and green in front");
      await page.click("#solve");
      await text("#verdict", "nobody has checked");
    });
  });
});
