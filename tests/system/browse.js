// Takes a freshly installed robot through set-up. Usage: browse.js LINK CHANGES
// It prints `press` whenever somebody is to press the robot's button. After `look` it reads whether a joint stands
// forward of its rest, as `yes` or `no`.

import { once } from "node:events";
import { walkThroughSetUp } from "../page/journey.js";
import { launch } from "../page/browser.js";

const [link, changes] = process.argv.slice(2);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 390, height: 720 } });
try {
  page.setDefaultTimeout(600_000);
  await page.goto(link);
  const onPressButton = () => console.log("press");
  async function answer() {
    console.log("look");
    return `#answer-${String(await once(process.stdin, "data")).trim()}`;
  }
  await walkThroughSetUp(page, { preset: "cubebot", changes: JSON.parse(changes), answer, onPressButton });
} finally {
  await page.screenshot({ path: "target/system/page.png" });
  await browser.close();
  process.stdin.destroy();
}
