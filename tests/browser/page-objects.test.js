// Taking objects on the page, by mouse, touch and keyboard.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  button,
  choose,
  draw,
  key,
  objectRows,
  onScreen,
  openBands,
  openFiles,
  openPage,
  PHONE,
  pngOf,
  press,
  readPng,
  selectedArea,
  settled,
} from "../support/page.js";

const BALL = Math.PI * 40 ** 2;

/** A page with two red balls on blue, at x = 70 and x = 210 in a picture 280 wide. */
async function openBalls(t, options) {
  const page = await openPage(t, options);
  const isBall = (x, y) => [70, 210].some((middle) => Math.hypot(x - middle, y - 80) < 40);
  const colour = (x, y) => (isBall(x, y) ? [220, 60, 40] : [40, 110, 160]);
  await openFiles(page, [pngOf("balls.png", 280, 160, colour)]);
  await page.waitForURL(/picture=/);
  return page;
}

async function assertBalls(page, count) {
  const balls = (await selectedArea(page)) / BALL;
  assert.ok(Math.abs(balls - count) < 0.1, `${balls} balls are selected`);
}

test("clicks refine one mask, hovering previews them, and a click on a dot takes it back", async (t) => {
  const page = await openBalls(t);
  await page.mouse.move(...(await onScreen(page, 280, [70, 80])));
  const previewed = await page.locator(".preview").evaluate((path) => path.getBBox().width);
  assert.ok(Math.abs(previewed - 80) < 5, `the preview is ${previewed} wide`);
  assert.equal(await selectedArea(page), 0);

  await draw(page, 280, [[70, 80]]).then(() => assertBalls(page, 1));
  await draw(page, 280, [[210, 80]]).then(() => assertBalls(page, 2));
  await draw(page, 280, [[140, 20]], "Alt");
  assert.equal(await page.locator(".click").count(), 3);
  assert.equal(await page.locator(".click.negative").count(), 1);
  await draw(page, 280, [[70, 80]]).then(() => assertBalls(page, 1));
  await key(page, "Control+z").then(() => assertBalls(page, 2));
  for (const name of ["Backspace", "Backspace"]) await key(page, name);
  await assertBalls(page, 1);
});

test("a box takes an object, a slip of the hand keeps it, and a key saves its cut-out", async (t) => {
  const page = await openBalls(t);
  await key(page, "r");
  // prettier-ignore
  await draw(page, 280, [[165, 35], [255, 125]]);
  await draw(page, 280, [[20, 20]]);
  await assertBalls(page, 1);
  const saving = page.waitForEvent("download");
  await key(page, "x");
  const file = await saving;
  assert.equal(file.suggestedFilename(), "balls.cutout.png");
  const { data } = readPng(Buffer.concat(await (await file.createReadStream()).toArray()));
  assert.deepEqual(
    [70, 210].map((x) => data[4 * (80 * 280 + x) + 3]),
    [0, 255],
  );
});

test("a polygon is exact, its holes can be filled, and a kept object can be protected", async (t) => {
  const page = await openBalls(t);
  async function rectangle([left, top, right, bottom], held) {
    // prettier-ignore
    const corners = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];
    for (const corner of corners) {
      await draw(page, 280, [corner.map((at) => at - 0.5)], held);
    }
  }
  await choose(page, "Polygon");
  await rectangle([10, 10, 110, 70]);
  await rectangle([30, 30, 50, 50], "Alt");
  assert.equal(await selectedArea(page), 6000 - 400);
  await press(page, "Fill holes");
  assert.equal(await selectedArea(page), 6000);

  await key(page, "k");
  await key(page, "o");
  await page.getByLabel("Protect the kept objects").check();
  await draw(page, 280, [[70, 100]]);
  assert.ok((await selectedArea(page)) < 0.7 * BALL);
  assert.ok((await selectedArea(page)) > 0.6 * BALL);
});

test("an object and its row light up together, and twenty rows leave Export in sight", async (t) => {
  const page = await openBands(t);
  await key(page, "b");
  for (let index = 0; index < 20; index++) {
    await draw(page, 240, [[10 + 11 * index, 60]]).then(() => key(page, "k"));
  }
  const last = objectRows(page).last();
  await page.mouse.move(...(await onScreen(page, 240, [10 + 11 * 19, 60])));
  await page.locator(".is-pointed").waitFor();
  assert.equal(await last.getAttribute("class"), "is-pointed");
  for (const seen of [last, button(page, "Export all")]) {
    const { y, height } = await seen.boundingBox();
    assert.ok(y > 0 && y + height <= 900, `it ends at ${y + height}`);
  }
  await objectRows(page).nth(17).hover();
  assert.equal(await page.locator("text.number").textContent(), "18");
});

test("the keyboard's cursor takes an object, and stays on the next picture", async (t) => {
  const page = await openPage(t);
  await page.locator(".surface").focus();
  for (let step = 0; step < 6; step++) await key(page, "Shift+ArrowRight");
  await openFiles(page, [pngOf("small.png", 60, 40, (x) => [x < 30 ? 30 : 220, 90, 90])]);
  await page.waitForURL(/picture=/);
  await key(page, "Enter");
  assert.ok(Math.abs((await selectedArea(page)) - 1200) < 120);
});

test("a phone adds, subtracts, undoes and keeps without scrolling, and scrolling moves no slider", async (t) => {
  const page = await openBalls(t, { context: PHONE });
  const radio = (name) => page.getByRole("radio", { name, exact: true });
  const controls = [radio("Add"), radio("Subtract"), button(page, "Undo"), button(page, "Keep")];
  for (const control of [...controls, page.locator(".ground")]) {
    const { y, height } = await control.boundingBox();
    assert.ok(y >= 0 && y + height <= PHONE.viewport.height);
  }
  assert.doesNotMatch(await page.locator("main").innerText(), /Shift|Alt/);
  await page.touchscreen.tap(...(await onScreen(page, 280, [70, 80])));
  await settled(page).then(() => assertBalls(page, 1));
  await button(page, "Keep").tap();
  await objectRows(page).waitFor();

  const slider = page.getByRole("slider", { name: "Detail", exact: true });
  const touch = await page.context().newCDPSession(page);
  async function swipe(across, down) {
    const box = await slider.boundingBox();
    for (let step = 0; step <= 10; step++) {
      const point = { x: box.x + 30 + across * step, y: box.y + box.height / 2 + down * step };
      const type = step ? "touchMove" : "touchStart";
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [point] });
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await settled(page);
    return slider.getAttribute("aria-valuetext");
  }
  const before = await slider.getAttribute("aria-valuetext");
  assert.notEqual(await swipe(25, 0), before);
  const slid = [await slider.getAttribute("aria-valuetext"), await slider.inputValue()];
  assert.deepEqual([await swipe(1, -12), await slider.inputValue()], slid);
});
