// A daemon on a simulated robot, and its page in headless Chromium on one device or several.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { launch } from "./browser.js";
import { Daemon } from "./daemon.js";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };
export const LAPTOP = { viewport: { width: 1280, height: 720 } };
/** Much of a test is waiting, which leaves the cores to more pages of the same browser. */
export const SIDE_BY_SIDE = { concurrency: 3 };
export const NO_CAMERA = '[robot]\nmechanism = "six-motors"\n[camera]\nkind = "none"';
export const TOKENS = '[web]\ntoken = "the-owners-token"\nvisitor_token = "the-visitors-token"';
export const OWNER = "the-owners-token";
export const VISITOR = "the-visitors-token";

const browser = await launch();
after(() => browser.close());

/** One of the examples in config/. */
export const example = (name) => readFileSync(`config/${name}.toml`, "utf8");

/** Waits until `check` gives something true, and gives that. */
export async function until(check) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await pause(25)) {
    const result = await check();
    if (result) return result;
  }
  assert.fail(`it never came true: ${check}`);
}

/** What tests do with a page and its daemon. */
function toolsFor(page, daemon) {
  const api = async (route, data) => {
    const url = `${daemon.url}api/${route}`;
    return (await (data ? page.request.post(url, { data }) : page.request.get(url))).json();
  };
  const tutor = async (selector) => {
    if (selector) await page.click(selector);
    await page.waitForSelector('#hint[aria-busy="false"]');
  };
  return {
    page,
    daemon,
    api,
    /** Clicks in the tutor, and waits until it has caught up. */
    tutor,
    state: (state) => page.waitForSelector(`#page[data-state="${state}"]`),
    text: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor(),
    gone: (selector) => page.waitForSelector(selector, { state: "detached" }),
    visit: (place) => page.evaluate((place) => (location.hash = place), place),
    unfold: async (id) => (await page.getAttribute(id, "aria-expanded")) === "true" || page.click(id),
    reload: async () => (await page.reload(), page.waitForSelector("#page[data-role]")),
    restart: async () => (
      await daemon.end(),
      await page.waitForSelector('#page[data-state="offline"]'),
      daemon.start()
    ),
    /** Has a run made without the page, and gives its record. */
    run: async (job, body = {}) => {
      const record = await api(job, { ...body, wait: true });
      assert.ok(record.id, record.message);
      return record;
    },
    /** The colours of a 3D cube's or a net's stickers, as initials in the order URFDLB. */
    colours: (parent) =>
      page.locator(`${parent} .sticker`).evaluateAll((all) =>
        all
          .sort((one, other) => (one.dataset.at ?? 0) - (other.dataset.at ?? 0))
          .map((sticker) => sticker.dataset.colour?.[0] ?? ".")
          .join(""),
      ),
    /** Paints one sticker of a cube that is being entered. */
    paint: async (at, letter) => {
      await page.click(`#entry-net .side-${"URFDLB"[Math.floor(at / 9)]}`);
      await page.click(`#brush-${letter}`);
      await page.click(`#easel .sticker >> nth=${at % 9}`);
    },
    /** The middle of a control, once it takes taps. */
    spot: async (selector) => {
      await page.click(selector, { trial: true });
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      return [x + width / 2, y + height / 2];
    },
  };
}

/**
 * Runs `work` with the page open, and fails if a page threw or broke its security policy. Its tool `device` opens the
 * page on one more device.
 */
export async function withPage({ context, path, token, ...settings }, work) {
  const daemon = new Daemon();
  const pages = [];
  const errors = [];
  async function device({ context = LAPTOP, path = "", token } = {}) {
    const page = await browser.newPage({ reducedMotion: "reduce", ...context });
    pages.push(page);
    // Refusals and outages are what these tests bring about.
    const isNews = (message) => message.type() === "error" && !message.text().startsWith("Failed to load resource");
    page.on("console", (message) => isNews(message) && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.stack));
    page.setDefaultTimeout(PATIENCE_MS);
    if (process.env.PAGE_FOLDER) {
      // For work on the page: its files come from the disk, so the binary need not be built again.
      const file = (route) =>
        join(process.env.PAGE_FOLDER, new URL(route.request().url()).pathname.slice(1) || "index.html");
      await page.route(/\/([\w-]+\.(js|css))?$/, (route) => route.fulfill({ path: file(route) }));
    }
    // A link with a token sets its cookie, and leads on to the plain address.
    if (token) await page.request.get(`${daemon.url}?token=${token}`);
    await page.goto(daemon.url + path);
    await page.waitForSelector('#page[data-role]:not([data-state="starting"]), #page[data-state="setup"]');
    return { ...toolsFor(page, daemon), device };
  }
  try {
    await daemon.start(settings);
    await work(await device({ context, path, token }));
    assert.deepEqual(errors, []);
  } catch (error) {
    const says = await Promise.all(pages.map((page) => page.innerText("#page", { timeout: 1000 }).catch(() => "")));
    error.message += `\nErrors: ${errors}\nThe pages say: ${says.join("\n\n").replace(/\n+/g, " | ")}`;
    throw error;
  } finally {
    await Promise.all(pages.map((page) => page.close()));
    await daemon.remove();
  }
}
