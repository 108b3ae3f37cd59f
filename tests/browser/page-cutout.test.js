// Cut-outs and imported annotations on the page.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  choose,
  draw,
  keepAs,
  key,
  listed,
  openBands,
  openFiles,
  openPage,
  pngOf,
  press,
  readPng,
  saved,
  settled,
} from "../support/page.js";

const cutout = async (page) =>
  readPng((await saved(page, "Selection", "Save the cut-out PNG")).buffer);
const pixel = ({ data, width }, x, y) => [...data.subarray(4 * (y * width + x)).subarray(0, 4)];

test("a cut-out is saved with the background and padding of its preview", async (t) => {
  const page = await openBands(t);
  await draw(page, 240, [[120, 60]]);
  await press(page, "Cut-out");
  await choose(page, "White");
  await page.getByLabel("Crop to it").check();
  await page.getByLabel("Padding").fill("10");
  const png = await cutout(page);
  assert.ok(Math.abs(png.width - 100) <= 4 && png.height === 140, `${png.width}×${png.height}`);
  assert.deepEqual(pixel(png, 3, 3), [255, 255, 255, 255]);
  assert.deepEqual(pixel(png, 50, 70), [40, 180, 60, 255]);
  assert.deepEqual(page.errors, []);
});

test("Refine finds a gap that the selection covers, is undone, and outlives a reload", async (t) => {
  const page = await openPage(t);
  const isObject = (x, y) =>
    x >= 60 && x < 260 && y >= 40 && y < 200 && Math.hypot(x - 160, y - 120) > 7;
  await openFiles(page, [
    pngOf("gap.png", 320, 240, (x, y) => (isObject(x, y) ? [30, 90, 30] : [220, 230, 250])),
  ]);
  await page.waitForURL(/picture=/);
  await choose(page, "Polygon");
  for (const corner of [
    [60, 40],
    [259, 40],
    [259, 199],
    [60, 199],
    [60, 40],
  ])
    await draw(page, 320, [corner]);
  const gap = async () => pixel(await cutout(page), 160, 120)[3];
  assert.equal(await gap(), 255);

  await choose(page, "Refine");
  await draw(page, 320, [
    [150, 120],
    [170, 120],
  ]);
  assert.ok((await gap()) < 64);
  await key(page, "Control+z");
  assert.equal(await gap(), 255);
  await key(page, "Control+y");
  await page.reload();
  await settled(page);
  assert.ok((await gap()) < 64);
});

test("annotations join their picture as one step of undo, and what fits none is named", async (t) => {
  const page = await openBands(t);
  const text = (name, content) => ({ name, buffer: Buffer.from(content) });
  await openFiles(page, [
    text("BANDS.TXT", "\ufeff1 0 0 0.5 0 0.5 1 0 1\r\n\r\n"),
    text("classes.txt", "sky\r\n<b>left</b>\r\n"),
    text("other.txt", "0 0 0 1 0 1 1"),
  ]);
  await page.getByRole("alert").filter({ hasText: "other.txt" }).waitFor();
  assert.deepEqual(await listed(page), [[1, "<b>left</b>", 120 * 120]]);
  await key(page, "Control+z");
  assert.deepEqual(await listed(page), []);
});

test("the exported ZIP opens in another browser, pictures and all", async (t) => {
  const page = await openBands(t);
  await draw(page, 240, [[120, 60]]);
  await keepAs(page, "green");
  const zip = await saved(page, "Export all", "COCO polygons");

  const other = await openPage(t);
  await openFiles(other, [zip]);
  await other.waitForURL(/picture=/);
  await settled(other);
  assert.deepEqual(await listed(other), await listed(page));
});
