import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { strFromU8, unzipSync } from "fflate";

import { root } from "../support/browser.js";
import {
  bands,
  button,
  caption,
  choose,
  draw,
  key,
  onScreen,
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

const objectRows = (page) => page.getByRole("list", { name: "Objects" }).getByRole("listitem");

async function keepAs(page, name) {
  await page.getByLabel("Class of the new object").fill(name);
  await key(page, "Enter");
}

/** A page with the three bands open. */
async function openBands(t, options) {
  const page = await openPage(t, options);
  await openFiles(page, [bands()]);
  return page;
}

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
  assert.deepEqual(areas, [0, BAND, 2 * BAND, BAND, 3 * BAND]);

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
  assert.ok(Math.abs(3 * BAND - areas.at(-1) - rubbed) < 0.05 * rubbed);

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

test("objects in 50 pictures survive a reload, and are exported as one ZIP", async (t) => {
  const page = await openPage(t);
  // A look at a sample must not put it in the export.
  await draw(page, 600, [[290, 150]]);
  const widthOf = (index) => 30 + index;
  const names = Array.from({ length: 50 }, (_, index) => `tile ${index + 1}.png`);
  const tile = (name, index) =>
    pngOf(name, 120, 80, (x) => (x < widthOf(index) ? [230, 190, 40] : [20, 40, 120]));
  await openFiles(page, names.map(tile).toReversed());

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

  const zip = unzipSync((await saved(page, "Export all")).buffer);
  const { images, annotations, categories } = JSON.parse(strFromU8(zip["coco.json"]));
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

/** Puts work in the browser's storage as version 1 of the page did, and reloads. */
async function storeAsBefore(page, version) {
  const tiny = pngOf("tiny.png", 4, 2, () => [9, 9, 9]);
  const picture = { id: 1, name: "tiny.png", file: "file:1", width: 4, height: 2, selection: "" };
  const work = {
    version,
    next: { picture: 2, class: 2, object: 8 },
    classes: [{ id: 1, name: "speck", colour: [255, 0, 0] }],
    pictures: [{ ...picture, objects: [{ id: 7, class: 1, mask: "03" }] }],
  };
  await page.evaluate(
    async ([work, bytes]) => {
      const opening = indexedDB.open("cmmh");
      await new Promise((done) => (opening.onsuccess = done));
      const store = opening.result.transaction("page", "readwrite").objectStore("page");
      store.put(new Blob([new Uint8Array(bytes)]), "file:1");
      store.put(work, "work");
      await new Promise((done) => (store.transaction.oncomplete = done));
    },
    [work, [...tiny.buffer]],
  );
  await page.goto(page.url().split("#")[0]);
  await settled(page);
}

test("work that version 1 kept in the browser opens, and a later version's is not written over", async (t) => {
  const page = await openPage(t);
  await storeAsBefore(page, 1);
  assert.match(await objectRows(page).innerText(), /^7.*speck\s+3 px/s);

  await storeAsBefore(page, 99);
  await draw(page, 600, [[290, 150]]);
  await page.getByText("not kept: save to a file").waitFor();
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  assert.match(await page.getByRole("alert").innerText(), /could not be read.*99/);
});

test("two tabs share one body of work, and neither writes over the other's", async (t) => {
  const page = await openBands(t);
  await page.waitForURL(/picture=/);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await settled(other);

  await draw(other, 240, [[40, 60]]);
  await keepAs(other, "red");
  await page.bringToFront();
  await objectRows(page).waitFor();
  await settled(page);
  await draw(page, 240, [[200, 60]]);
  await keepAs(page, "blue");
  await page.getByText("kept in this browser").waitFor();
  await other.reload();
  await settled(other);
  assert.equal(await objectRows(other).count(), 2);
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
