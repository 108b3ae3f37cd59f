import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { strFromU8, unzipSync } from "fflate";

import { root } from "../support/browser.js";
import {
  button,
  caption,
  choose,
  draw,
  keepAs,
  key,
  listed,
  objectRows,
  onScreen,
  openBands,
  openFiles,
  openPage,
  pngOf,
  press,
  readPng,
  samplePath,
  saved,
  selectedArea,
  settled,
  slide,
} from "../support/page.js";

const BAND = 80 * 120;

/** Saves the cut-out, checks its colours, and gives its IoU with a model-labelled mask. */
async function cutOutAgainst(page, sample, maskName) {
  const cutout = readPng((await saved(page, "Selection", "Save the cut-out PNG")).buffer).data;
  const photo = readPng(readFileSync(samplePath(sample))).data;
  const mask = readPng(readFileSync(join(root, "tests/fixtures", maskName))).data;
  assert.equal(cutout.length, photo.length);
  let [both, either, recoloured] = [0, 0, 0];
  for (let i = 0; i < mask.length; i += 4) {
    const [isCut, isWanted] = [cutout[i + 3] > 127, mask[i] > 127];
    both += isCut && isWanted;
    either += isCut || isWanted;
    recoloured += cutout[i + 3] === 255 && cutout.compare(photo, i, i + 3, i, i + 3) !== 0;
  }
  assert.equal(recoloured, 0);
  return both / either;
}

test("a key and one stroke cut out the cup and saucer", async (t) => {
  const page = await openPage(t);
  await key(page, "s");
  // prettier-ignore
  await draw(page, 600, [[290, 50], [285, 150], [280, 240], [130, 220], [150, 300], [290, 350], [365, 285], [440, 220]]);
  const iou = await cutOutAgainst(page, "coffee.png", "coffee-cup.mask.png");
  t.diagnostic(`IoU ${iou.toFixed(3)}`);
  assert.ok(iou >= 0.9, `IoU ${iou}`);
});

test("a key and one stroke cut out the astronaut", async (t) => {
  const page = await openPage(t, { at: "#sample=astronaut" });
  await key(page, "l");
  // prettier-ignore
  await draw(page, 512, [
    [230, 3], [305, 35], [312, 120], [280, 165], [355, 250], [375, 345], [310, 400],
    [292, 520], [20, 520], [5, 400], [35, 255], [105, 175], [155, 130], [140, 50],
  ]);
  const iou = await cutOutAgainst(page, "astronaut.png", "astronaut.mask.png");
  t.diagnostic(`IoU ${iou.toFixed(3)}`);
  assert.ok(iou >= 0.9, `IoU ${iou}`);
});

test("hovering names a segment, and its selection grows and shrinks", async (t) => {
  const page = await openPage(t);
  await key(page, "c");
  await page.mouse.move(...(await onScreen(page, 600, [290, 150])));
  await settled(page);
  const hovered = (await caption(page)).match(/has ([\d,]+) pixels/)[1];
  await draw(page, 600, [[290, 150]]);
  const area = await selectedArea(page);
  assert.equal(area.toLocaleString("en"), hovered);
  await key(page, "]");
  assert.ok((await selectedArea(page)) > area);
  await key(page, "[");
  assert.equal(await selectedArea(page), area);
});

test("every tool adds and subtracts, and undo and redo retrace each edit", async (t) => {
  const page = await openBands(t);
  const areas = [0];
  const record = async () => areas.push(await selectedArea(page));
  await draw(page, 240, [[40, 60]]).then(record);
  await draw(page, 240, [[200, 60]], "Shift").then(record);
  await draw(page, 240, [[40, 60]], "Alt").then(record);
  await choose(page, "Stroke");
  await choose(page, "Add");
  await draw(page, 240, [
    [20, 60],
    [140, 60],
  ]).then(record);
  assert.deepEqual(areas.slice(0, -1), [0, BAND, 2 * BAND, BAND]);
  assert.ok(areas.at(-1) > 2.95 * BAND);

  await choose(page, "Brush");
  await slide(page, "Brush size", 100);
  await draw(
    page,
    240,
    [
      [60, 60],
      [160, 60],
    ],
    "Alt",
  ).then(record);
  const rubbed = 100 * 24 + Math.PI * 12 ** 2;
  assert.ok(Math.abs(areas.at(-2) - areas.at(-1) - rubbed) < 0.05 * rubbed);

  for (const area of areas.toReversed().slice(1)) {
    await key(page, "Control+z");
    assert.equal(await selectedArea(page), area);
  }
  for (const area of areas.slice(1)) {
    await key(page, "Control+Shift+z");
    assert.equal(await selectedArea(page), area);
  }
});

test("an object keeps its shape through a change of options, and its id through a correction", async (t) => {
  const page = await openPage(t);
  await draw(page, 600, [[290, 150]]);
  await keepAs(page, "<b>coffee</b>");
  const exported = async () =>
    JSON.parse((await saved(page, "Objects", "Annotations COCO JSON")).buffer);
  const before = await exported();
  assert.deepEqual(
    before.categories.map(({ name }) => name),
    ["<b>coffee</b>"],
  );
  assert.equal(await page.locator(".panel b").count(), 0);

  await slide(page, "Detail", 0);
  assert.deepEqual(await exported(), before);

  await page.getByRole("button", { name: /^Select object/ }).click();
  await draw(page, 600, [[560, 40]], "Shift");
  await press(page, "Keep its new shape");
  const { annotations } = await exported();
  assert.deepEqual(
    annotations.map(({ id }) => id),
    [before.annotations[0].id],
  );
  assert.ok(annotations[0].area > before.annotations[0].area);
});

test("correcting an object ends with undo, and outlasts a look at another picture", async (t) => {
  const page = await openBands(t);
  const pencil = "Select object 1, to correct or export it";
  await draw(page, 240, [[40, 60]]);
  await key(page, "k");
  await draw(page, 240, [[200, 60]]);
  await press(page, pencil);
  await key(page, "Control+z");
  await key(page, "k");
  assert.equal(await objectRows(page).count(), 2);

  await press(page, pencil);
  await draw(page, 240, [[120, 60]], "Shift");
  for (const name of ["n", "p", "k"]) await key(page, name);
  assert.deepEqual(await listed(page), [
    [1, "no class", 2 * BAND],
    [2, "no class", BAND],
  ]);
});

test("the next object's class follows a renaming, a merger and a removal", async (t) => {
  const page = await openBands(t);
  const keepBand = (x) => draw(page, 240, [[x, 60]]).then(() => key(page, "k"));
  const classes = async () => (await listed(page)).map(([, name]) => name);
  async function rename(from, to) {
    await page.getByLabel(`Name of ${from}`).fill(to);
    await key(page, "Enter");
  }
  await draw(page, 240, [[40, 60]]).then(() => keepAs(page, "crow"));
  await draw(page, 240, [[120, 60]]).then(() => keepAs(page, "brid"));
  await page.locator("summary", { hasText: "Classes" }).click();
  await rename("brid", "bird").then(() => keepBand(200));
  assert.deepEqual(await classes(), ["crow", "bird", "bird"]);

  await rename("bird", "crow").then(() => keepBand(200));
  assert.deepEqual(await classes(), Array(4).fill("crow"));

  await press(page, "Remove the class crow").then(() => keepBand(200));
  assert.deepEqual(await classes(), Array(5).fill("no class"));
});

test("a key in a drop-down changes no class, and a double click removes one thing", async (t) => {
  const page = await openBands(t);
  for (const x of [40, 120, 200]) await draw(page, 240, [[x, 60]]).then(() => keepAs(page, "band"));
  await page.getByLabel("Class of object 2").focus();
  await key(page, "n");
  await key(page, "p");

  const { x, y } = await button(page, "Remove object 1").boundingBox();
  await page.mouse.move(x + 9, y + 9);
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await settled(page);
  }
  assert.deepEqual(await listed(page), [
    [2, "band", BAND],
    [3, "band", BAND],
  ]);
});

test("objects in 50 pictures survive a reload, and are exported as one ZIP", async (t) => {
  const page = await openPage(t);
  // A look at a sample must not put it in the export.
  await draw(page, 600, [[290, 150]]);
  const widthOf = (index) => 30 + index;
  const names = Array.from({ length: 50 }, (_, index) => `tile ${index + 1}.png`);
  const tile = (name, index) =>
    pngOf(name, 120, 80, (x) => (x < widthOf(index) ? [230, 190, 40] : [20, 40, 120]));
  await openFiles(page, names.map(tile).toReversed());
  await key(page, "c");

  for (const index of names.keys()) {
    await draw(page, 120, [[10, 40]]);
    if (index < 2) await keepAs(page, ["even", "odd"][index]);
    else await key(page, String(1 + (index % 2)));
    if (index < 49) await key(page, "n");
  }
  await page.getByText("kept in this browser").waitFor();
  await page.waitForURL(/picture=/);
  await page.reload();
  await settled(page);
  assert.equal(await objectRows(page).count(), 1);

  const zip = unzipSync((await saved(page, "Export all", "COCO polygons")).buffer);
  const { images, annotations, categories } = JSON.parse(
    strFromU8(zip["annotations/instances_default.json"]),
  );
  assert.deepEqual(
    images.map((image) => image.file_name),
    names,
  );
  assert.equal(new Set(annotations.map(({ id }) => id)).size, 50);
  for (const [index, image] of images.entries()) {
    const found = annotations.find((annotation) => annotation.image_id === image.id);
    assert.deepEqual(found.bbox, [0, 0, widthOf(index), 80]);
    assert.equal(found.area, 80 * widthOf(index));
    assert.equal(
      categories.find(({ id }) => id === found.category_id).name,
      index % 2 ? "odd" : "even",
    );
    assert.ok(tile("", index).buffer.equals(zip[`images/${names[index]}`]));
  }
  assert.deepEqual(page.errors, []);
});

test("work saved to a file opens in another browser, with its options", async (t) => {
  const page = await openBands(t);
  await draw(page, 240, [[120, 60]]);
  await keepAs(page, "green");
  await slide(page, "Detail", 70);
  const file = await saved(page, "More", "Save work to a file .cmmh");

  const other = await openPage(t);
  await openFiles(other, [file]);
  assert.match(await objectRows(other).innerText(), /green\s+9,600 px/);
  assert.equal(await other.getByRole("slider", { name: "Detail" }).inputValue(), "70");
});

test("a removed picture comes back with undo, and starting afresh asks first", async (t) => {
  const page = await openBands(t);
  await draw(page, 240, [[40, 60]]);
  await key(page, "k");
  await press(page, "Remove this picture");
  assert.equal(await objectRows(page).count(), 0);
  await press(page, "Undo");
  assert.equal(await objectRows(page).count(), 1);

  for (const [answer, left] of [
    ["dismiss", 1],
    ["accept", 0],
  ]) {
    page.once("dialog", (dialog) => dialog[answer]());
    await press(page, "More");
    await press(page, "Start afresh");
    await page.reload();
    await settled(page);
    assert.equal(await page.getByRole("button", { name: /^bands\.png/ }).count(), left);
  }
});

test("each export holds what is on screen, and the cut-out reaches the clipboard", async (t) => {
  const page = await openBands(t, {
    context: { permissions: ["clipboard-read", "clipboard-write"] },
  });
  const all = async (name) => (await saved(page, "All segments", name)).buffer;
  const firstRow = ({ data }) => [0, 80, 160].map((x) => data[4 * x]);

  assert.deepEqual(
    firstRow(readPng(await all("Label map 16-bit PNG"), { skipRescale: true })),
    [1, 2, 3],
  );
  assert.deepEqual(firstRow(readPng(await all("Mean colours PNG"))), [200, 40, 40]);
  assert.equal(readPng(await all("Outlined photograph PNG")).width, 240);
  assert.match((await all("Label map NumPy")).toString("latin1"), /'shape': \(120, 240\)/);
  assert.equal((await all("Outlines SVG")).toString().match(/<path/g).length, 3);
  assert.equal(JSON.parse(await all("Outlines GeoJSON")).features.length, 3);
  assert.deepEqual(
    JSON.parse(await all("Annotations COCO JSON")).annotations.map(({ area }) => area),
    [BAND, BAND, BAND],
  );

  await draw(page, 240, [[120, 60]]);
  const mask = await saved(page, "Selection", "Save the mask PNG");
  assert.equal(mask.name, "bands.mask.png");
  assert.deepEqual(firstRow(readPng(mask.buffer)), [0, 255, 0]);

  await page.getByLabel("Crop to it").check();
  await button(page, "Selection").click();
  await button(page, "Copy the cut-out").click();
  await page.getByText("Copied.").waitFor();
  const [width, height] = await page.evaluate(async () => {
    const [item] = await navigator.clipboard.read();
    const bitmap = await createImageBitmap(await item.getType("image/png"));
    return [bitmap.width, bitmap.height];
  });
  assert.ok(Math.abs(width - 80) <= 4 && height === 120, `${width} × ${height}`);
});

test("a corrected segmentation goes to the tuning view as an example", async (t) => {
  const page = await openBands(t);
  await draw(page, 240, [[20, 60]]);
  await key(page, "k");
  await button(page, "Send to Tune").click();
  await page.locator(".panel").getByText("bands.png").first().waitFor();
  await page.waitForURL(/mode=tune/);
  assert.deepEqual(page.errors, []);
});
