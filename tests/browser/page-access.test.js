import assert from "node:assert/strict";
import { test } from "node:test";

import axe from "axe-core";

import {
  bands,
  button,
  choose,
  draw,
  key,
  onScreen,
  openFiles,
  openPage,
  PHONE,
  press,
  selectedArea,
  settled,
  WIDE,
} from "../support/page.js";

const BAND = 80 * 120;

const shownWidth = async (page) => (await page.locator(".ground").boundingBox()).width;

/** Serious findings of axe-core, and anything that is wider than its place. */
function faultsOf(page) {
  return page.evaluate(async () => {
    const { violations } = await globalThis.axe.run({ resultTypes: ["violations"] });
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    const boxes = [
      document.documentElement,
      ...document.querySelectorAll(".equation, .dock, .panel"),
    ];
    const spilling = boxes.filter((box) => box.scrollWidth > box.clientWidth);
    return [
      ...serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target).join(", ")}`),
      ...spilling.map((box) => `too wide: ${box.className || box.tagName}`),
    ];
  });
}

for (const [screen, context, colorScheme] of [
  ["wide", WIDE, "light"],
  ["small phone", { ...PHONE, viewport: { width: 320, height: 640 } }, "dark"],
]) {
  test(`every view fits a ${screen} screen and passes axe-core in the ${colorScheme} theme`, async (t) => {
    const page = await openPage(t, { context: { ...context, colorScheme } });
    await page.evaluate(axe.source);
    const check = async (view) => assert.deepEqual(await faultsOf(page), [], view);

    await draw(page, 600, [[290, 150]]);
    await page.getByLabel("Class of the new object").fill("coffee");
    await key(page, "Enter");
    await press(page, "Compare");
    for (const summary of await page.locator("summary").all()) await summary.click();
    await page.locator(".plot svg").waitFor();
    await check("Work");

    await page.keyboard.press("?");
    await page.getByRole("dialog").waitFor();
    await check("the keys");
    await press(page, "Close");

    await press(page, "Inspect");
    await page.getByRole("radio", { name: "Winner" }).check();
    await check("Inspect");

    await press(page, "Teach");
    await page.locator(".lesson").waitFor();
    for (let step = 0; step <= 11; step++) {
      await settled(page);
      await check(`step ${step}`);
      if (step < 11) await button(page, "Next").click();
    }

    await button(page, "Tune").click();
    await page.locator("[data-figure=best] canvas").first().waitFor();
    await check("Tune");
    assert.deepEqual(page.errors, []);
  });
}

test("the theme follows the system until it is switched, and is then remembered", async (t) => {
  const page = await openPage(t, { context: { colorScheme: "dark" } });
  const ground = () =>
    page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  assert.notEqual(await ground(), "rgb(255, 255, 255)");
  await press(page, "Light theme");
  await page.reload();
  await settled(page);
  assert.equal(await ground(), "rgb(255, 255, 255)");
});

test("the keyboard alone selects, draws, keeps, zooms and pans", async (t) => {
  const page = await openPage(t);
  await openFiles(page, [bands()]);
  const isOnPicture = () => page.evaluate(() => document.activeElement.matches(".surface"));
  for (let tabs = 0; tabs < 20 && !(await isOnPicture()); tabs++) await page.keyboard.press("Tab");
  const far = async (arrow) => {
    for (let i = 0; i < 4; i++) await key(page, `Shift+${arrow}`);
  };

  await key(page, "c");
  await key(page, "Enter");
  assert.equal(await selectedArea(page), BAND);
  await far("ArrowLeft");
  await key(page, "Shift+Enter");
  assert.equal(await selectedArea(page), 2 * BAND);
  await key(page, "k");
  assert.match(await page.getByRole("list", { name: "Objects" }).innerText(), /19,200 px/);

  await key(page, "s");
  await page.keyboard.down("Space");
  await far("ArrowRight");
  await far("ArrowRight");
  await page.keyboard.up("Space");
  await settled(page);
  assert.ok((await selectedArea(page)) > 2.5 * BAND);

  const fitted = await shownWidth(page);
  await key(page, "+");
  await key(page, "+");
  const zoomed = await page.locator(".ground").boundingBox();
  assert.ok(Math.abs(zoomed.width / fitted - 2.25) < 0.01);
  await far("ArrowRight");
  assert.ok((await page.locator(".ground").boundingBox()).x < zoomed.x);
  await key(page, "0");
  assert.equal(await shownWidth(page), fitted);
});

test("the wheel zooms about the pointer, and a drag pans without selecting", async (t) => {
  const page = await openPage(t);
  const [x, y] = await onScreen(page, 600, [290, 150]);
  const fitted = await shownWidth(page);
  await page.mouse.move(x, y);
  await page.mouse.wheel(0, -500);
  await settled(page);
  assert.ok((await shownWidth(page)) > 1.5 * fitted);
  const [afterX, afterY] = await onScreen(page, 600, [290, 150]);
  assert.ok(Math.hypot(afterX - x, afterY - y) < 2);

  await page.mouse.down();
  await page.mouse.move(x + 60, y);
  await page.mouse.up();
  await settled(page);
  assert.ok(Math.abs((await onScreen(page, 600, [290, 150]))[0] - afterX - 60) < 2);
  assert.equal(await selectedArea(page), 0);
});

test("on a phone a tap selects, a finger draws, and two fingers zoom", async (t) => {
  const page = await openPage(t, { context: PHONE });
  await openFiles(page, [bands()]);
  const cdp = await page.context().newCDPSession(page);
  /** Each frame holds where each finger is, in the picture as it lay at the start. */
  async function touch(...frames) {
    const place = async (point) => onScreen(page, 240, point).then(([x, y]) => ({ x, y }));
    const placed = await Promise.all(frames.map((fingers) => Promise.all(fingers.map(place))));
    for (const [index, touchPoints] of placed.entries()) {
      await cdp.send("Input.dispatchTouchEvent", {
        type: index ? "touchMove" : "touchStart",
        touchPoints,
      });
    }
    await cdp.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await settled(page);
  }

  await choose(page, "Segment");
  await page.touchscreen.tap(...(await onScreen(page, 240, [40, 60])));
  await page.getByText("9,600 pixels", { exact: true }).waitFor();
  await choose(page, "Stroke");
  await touch([[100, 30]], [[150, 60]], [[200, 90]]);
  const area = await selectedArea(page);
  assert.ok(area > 2.5 * BAND);

  const fitted = await shownWidth(page);
  await touch(
    [
      [100, 60],
      [140, 60],
    ],
    [
      [90, 60],
      [150, 60],
    ],
    [
      [80, 60],
      [160, 60],
    ],
  );
  assert.ok(Math.abs((await shownWidth(page)) / fitted - 2) < 0.1);
  assert.equal(await selectedArea(page), area);
});
