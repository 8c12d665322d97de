// The set-up wizard from a robot with no config to its first solve, as a user goes through it. It needs nothing but
// a page, and each wait lasts as long as that page's default timeout.

import assert from "node:assert/strict";

const atStep = (page, name) => page.waitForSelector(`#wizard[data-step="${name}"]`);

/** Presses the button that leads on, and fails with the page's message if that is refused. */
async function goOn(page, name) {
  await page.click("#wizard-next");
  await page.waitForSelector(`#wizard[data-step="${name}"], #strip.failure`);
  assert.equal(await page.getAttribute("#wizard", "data-step"), name, await page.textContent("#message"));
}

/** Leaves the board and the cameras at the first that were found, and saves the config. */
export async function chooseRobot(page, { preset, changes = {}, hasButton = false }) {
  await atStep(page, "robot");
  await page.click(`#preset-${preset}`);
  await goOn(page, "parts");
  await page.setChecked("#part-button", hasButton);
  const lines = Object.entries(changes).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  await page.fill("#part-more", lines.join("\n"));
  await goOn(page, "aim");
}

/** Runs in the page. Gives how the checks stand, once they need something that they have not had. */
function nextCall(heeded) {
  const prompt = document.querySelector("#checks-prompt");
  const { stage, number } = prompt.dataset;
  if (document.querySelector("#strip.failure"))
    return { stage: "failed", text: document.querySelector("#message").textContent };
  const isNew = !["unbegun", "working"].includes(stage) && !heeded.includes(stage + number);
  return isNew && { stage, number, text: prompt.textContent };
}

/** Says that every joint has moved the right way. */
export async function passChecks(page, { onPressButton } = {}) {
  await page.click("#checks-begin");
  for (const heeded = []; ;) {
    const { stage, number, text } = await (await page.waitForFunction(nextCall, heeded)).jsonValue();
    heeded.push(stage + number);
    assert.notEqual(stage, "failed", text);
    if (stage === "passed") return;
    if (stage === "button") await onPressButton();
    else if (stage === "stop") await page.click("#stop");
    else await page.click("#checks-yes");
  }
}

/** Presses a button that starts a run, and gives what the page says of its end. */
async function runWith(page, button, result, job) {
  await page.click(button);
  await page.waitForSelector(`${result}[data-job="${job}"]:not([data-stage=""]), #strip.failure`);
  const [text, message] = [await page.textContent(result), await page.textContent("#message")];
  assert.equal(await page.getAttribute(result, "data-stage"), "passed", `${text} ${message}`);
  return text;
}

/**
 * For a robot with a camera. `changes` are more settings by their dotted keys, which are saved with the preset.
 * `onPressButton` is called when the checks wait for the robot's button, and has to press it and let it go.
 */
export async function walkThroughSetUp(page, { preset, changes = {}, hasButton = false, onPressButton }) {
  await chooseRobot(page, { preset, changes, hasButton });
  await page.waitForSelector("#wizard-doctor li");
  await page.waitForFunction(() => [...document.querySelectorAll(".aiming img")].some((image) => image.naturalWidth));
  await goOn(page, "checks");
  await passChecks(page, { onPressButton });
  await goOn(page, "cube");
  if (await page.isVisible("#wizard-learn")) {
    await runWith(page, "#wizard-learn", "#wizard-cube-result", "calibrate");
    await runWith(page, "#wizard-scramble", "#wizard-cube-result", "scramble");
  }
  await goOn(page, "solve");
  await runWith(page, "#wizard-solve", "#wizard-solve-result", "solve");
  await page.click("#wizard-next");
  await page.waitForSelector("#run-view");
}
