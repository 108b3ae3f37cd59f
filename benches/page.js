// How quickly the page answers the pointer, and does whole jobs.
//
// Each time runs from the moment that the page is handed a real input event to the end of the main
// thread's work on the first frame that shows all of its effect.

import { existsSync } from "node:fs";
import { join } from "node:path";

import { root } from "../scripts/shell.js";
import { median } from "./bench.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{ what: string, ms: number, targetMs?: number }} Row */

const FRAME_MS = 16;
const UPDATE_MS = 50;
const ZOOM_MS = 60;
const MOVES = 28;
const JOBS = 5;

/** Runs in the page. The next event of `type` leaves a promise of its time in `window.timed`. */
function timeNext(/** @type {string} */ type) {
  const frameEnd = () =>
    new Promise((done) =>
      requestAnimationFrame(() => {
        const isBusy = document.querySelector(".stage[aria-busy=true], .stage [aria-busy=true]");
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => done(isBusy ? frameEnd() : performance.now());
        port2.postMessage(null);
      }),
    );
  const timed = new Promise((done) => {
    const start = () => {
      const began = performance.now();
      void frameEnd().then((ended) => done(ended - began));
    };
    addEventListener(type, start, { capture: true, once: true });
  });
  Object.assign(window, { timed });
}

/** @param {Page} page */
async function settled(page) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.locator(".stage[aria-busy=false] canvas").first().waitFor();
}

/**
 * @param {Page} page
 * @param {string} type The event that each action makes.
 * @param {(share: number) => Promise<unknown>} act Is given how far along it is, from 0 to 1.
 */
async function timeEach(page, type, act, moves = MOVES) {
  const times = [];
  for (let move = 1; move <= moves; move++) {
    await page.evaluate(timeNext, type);
    await act(move / moves);
    times.push(Number(await page.evaluate("timed")));
  }
  return times;
}

/** @param {import("playwright-core").Locator} locator */
async function boxOf(locator) {
  await locator.scrollIntoViewIfNeeded();
  const box = await locator.boundingBox();
  if (!box) throw new Error(`${locator} is not on screen`);
  return box;
}

/** Drags a slider from end to end. @param {Page} page @param {string} name */
async function drag(page, name) {
  const { x, y, width, height } = await boxOf(page.getByRole("slider", { name, exact: true }));
  const moveTo = (/** @type {number} */ share) =>
    page.mouse.move(x + 9 + share * (width - 18), y + height / 2);
  await moveTo(0);
  await page.mouse.down();
  await settled(page);
  const times = await timeEach(page, "pointermove", moveTo);
  await page.mouse.up();
  return times;
}

/** Jumps about the picture, so that most moves land on another segment. @param {Page} page */
async function hover(page) {
  const { x, y, width, height } = await boxOf(page.locator(".ground"));
  return timeEach(page, "pointermove", (share) =>
    page.mouse.move(
      x + width * (0.05 + 0.9 * ((share * 17.3) % 1)),
      y + height * (0.05 + 0.9 * ((share * 10.7) % 1)),
    ),
  );
}

/** Zooms in and out again. @param {Page} page */
async function zoom(page) {
  const { x, y, width, height } = await boxOf(page.locator(".ground"));
  await page.mouse.move(x + width / 2, y + height / 2);
  return timeEach(page, "wheel", (share) => page.mouse.wheel(0, share <= 0.5 ? -100 : 100));
}

/** Drags one of the options that are folded away. @param {Page} page @param {string} name */
async function dragOption(page, name) {
  if (!(await page.getByLabel("Preset").isVisible()))
    await page.locator("summary", { hasText: "Options" }).click();
  return drag(page, name);
}

/** Selects one segment after another. @param {Page} page */
async function select(page) {
  await page.keyboard.press("c");
  const { x, y, width, height } = await boxOf(page.locator(".ground"));
  const click = (/** @type {number} */ share) =>
    page.mouse.click(x + width * (1.05 - share), y + height * (share - 0.1));
  return timeEach(page, "pointerup", click, JOBS);
}

/** Jumps about the picture with the Object tool and nothing selected. @param {Page} page */
async function preview(page) {
  for (const name of ["o", "Escape"]) await page.keyboard.press(name);
  await settled(page);
  return hover(page);
}

/**
 * Clicks objects all over the picture, and corrects each. It gives the times of the first clicks,
 * which zoom in, or of the corrections, some of which do.
 *
 * @param {Page} page
 * @param {boolean} corrections
 */
async function clickObjects(page, corrections) {
  const ground = await boxOf(page.locator(".ground"));
  const times = [];
  for (let job = 1; job <= 2 * JOBS; job++) {
    for (const name of ["o", "Escape"]) await page.keyboard.press(name);
    await settled(page);
    const [x, y] = [(job * 0.37) % 1, (job * 0.61) % 1].map((share) => 0.2 + 0.6 * share);
    const click = (/** @type {number} */ share) =>
      page.mouse.click(ground.x + ground.width * x + 60 * share, ground.y + ground.height * y);
    const [first, ...later] = await timeEach(page, "pointerup", click, 4);
    times.push(...(corrections ? later : [first]));
  }
  return times;
}

/** Saves a file, and again. @param {Page} page @param {string} menu @param {string} item */
async function save(page, menu, item) {
  const button = (/** @type {string} */ name) => page.getByRole("button", { name, exact: true });
  const times = [];
  while (times.length < JOBS) {
    await button(menu).click();
    const saved = page.waitForEvent("download");
    times.push(...(await timeEach(page, "click", () => button(item).click(), 1)));
    await (await saved).delete();
  }
  return times;
}

/** @typedef {[what: string, view: string, targetMs: number | undefined, run: (page: Page) => Promise<number[]>]} Case */

/** @type {Case[]} */
const ON_BOTH = [
  ["select a segment", "", undefined, select],
  ["save the cut-out", "", undefined, (page) => save(page, "Selection", "Save the cut-out PNG")],
  [
    "save the label map",
    "",
    undefined,
    (page) => save(page, "All segments", "Label map 16-bit PNG"),
  ],
];

/** @type {Case[]} */
const ON_SMALL = [
  ["scrub the hypotheses", "mode=inspect", FRAME_MS, (page) => drag(page, "Hypothesis")],
  [
    "scrub the hypotheses of `paper`",
    "mode=inspect&preset=paper",
    FRAME_MS,
    (page) => drag(page, "Hypothesis"),
  ],
  ["scrub a cost map", "mode=inspect&map=combined", FRAME_MS, (page) => drag(page, "Hypothesis")],
  ["preview an object", "", FRAME_MS, preview],
  ["click an object", "", ZOOM_MS, (page) => clickObjects(page, false)],
  ["correct an object", "", FRAME_MS, (page) => clickObjects(page, true)],
  ["move the probe", "mode=teach&step=5", FRAME_MS, hover],
  ["change `detail`", "", UPDATE_MS, (page) => drag(page, "Detail")],
  ["change a weight", "", UPDATE_MS, (page) => dragOption(page, "Edge weight")],
  ["change λ", "", UPDATE_MS, (page) => dragOption(page, "Smoothness λ")],
  ["change λ of `paper`", "preset=paper", UPDATE_MS, (page) => dragOption(page, "Smoothness λ")],
  ...ON_BOTH,
];

/** @type {Case[]} */
const ON_LARGE = [
  ["preview an object", "", UPDATE_MS, preview],
  ["click an object", "", 2 * ZOOM_MS, (page) => clickObjects(page, false)],
  ["correct an object", "", UPDATE_MS, (page) => clickObjects(page, true)],
  ["zoom", "", FRAME_MS, zoom],
  ["change `detail`", "", undefined, (page) => drag(page, "Detail")],
  ...ON_BOTH,
];

/** A phone's photograph of 24 MP. Its rows are left out where it is missing. */
const LARGE = join(root, "../shared/inputs/phone-24mp.jpg");

/**
 * Times the built site at `url` in a window of 1440 × 900, on the first of `pictures`.
 *
 * @param {{ browser: import("playwright-core").Browser, url: string, pictures: string[] }} given
 * @returns {Promise<Row[]>}
 */
export async function measurePage({ browser, url, pictures }) {
  const viewport = { width: 1440, height: 900 };
  const context = await browser.newContext({ viewport, serviceWorkers: "block" });
  const page = await context.newPage();
  const rows = [];
  for (const [index, cases] of (existsSync(LARGE) ? [ON_SMALL, ON_LARGE] : [ON_SMALL]).entries()) {
    const [file, size] = index === 0 ? [pictures[0], ""] : [LARGE, ", 24 MP"];
    await page.goto(url);
    await settled(page);
    const open = () => page.locator("#open-pictures").setInputFiles(file);
    const [ms] = await timeEach(page, "change", open, 1);
    rows.push({ what: `open a file to its result${size}`, ms });
    for (const [what, view, targetMs, run] of cases) {
      await page.goto(`${url}#picture=${index + 1}&${view}`);
      await settled(page);
      rows.push({ what: what + size, ms: median(await run(page)), targetMs });
    }
  }
  await context.close();
  return rows;
}
