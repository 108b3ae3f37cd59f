// What the page keeps in the browser: with files on disk, in two tabs, and from earlier versions.

import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { strFromU8, unzipSync } from "fflate";

import { newPage, root, serveFor } from "../support/browser.js";
import {
  bands,
  button,
  draw,
  keepAs,
  key,
  listed,
  objectRows,
  onDisk,
  openBands,
  openFiles,
  openPage,
  press,
  samplePath,
  saved,
  secondTab,
  selectedArea,
  settled,
  slide,
  WIDE,
} from "../support/page.js";

const BAND = 80 * 120;

const exported = async (page) =>
  unzipSync((await saved(page, "Export all", "COCO polygons")).buffer);

async function exportedNames(page) {
  const { images } = JSON.parse(
    strFromU8((await exported(page))["annotations/instances_default.json"]),
  );
  return images.map((image) => image.file_name);
}

/** Opens the page again at its plain address. */
async function comeBack(page) {
  const [address] = page.url().split("#");
  await page.goto("about:blank");
  await page.goto(address);
  await settled(page);
}

test("work outlives the renaming and removal of its files on disk", async (t) => {
  const page = await openPage(t);
  const [a, b] = onDisk(t, [bands("a.png"), bands("b.png")]);
  await openFiles(page, [a, b]);
  await key(page, "c");
  await draw(page, 240, [[40, 60]]).then(() => keepAs(page, "red"));
  await draw(page, 240, [[120, 60]]);
  await key(page, "n");
  renameSync(a, `${a}.moved`);
  rmSync(b);
  await key(page, "p");
  assert.equal(await selectedArea(page), BAND);
  assert.ok(bands().buffer.equals((await exported(page))["images/a.png"]));
  const file = await saved(page, "More", "Save work to a file .cmmh");

  const elsewhere = await openPage(t);
  await openFiles(elsewhere, [file]);
  await comeBack(page);
  for (const tab of [page, elsewhere]) assert.deepEqual(await listed(tab), [[1, "red", BAND]]);
  assert.deepEqual(page.errors, []);
});

test("objects kept in two tabs at once all stay, with ids of their own", async (t) => {
  const page = await openBands(t, { isolated: false });
  const other = await secondTab(page);
  await draw(other, 240, [[200, 60]]);
  await draw(page, 240, [[40, 60]]);
  // The first tab's worker answers late, as it does on a large photograph.
  const [worker] = page.workers();
  const busy = worker.evaluate(() => {
    for (const end = Date.now() + 1500; Date.now() < end;);
  });
  await Promise.all([busy, keepAs(page, "red"), keepAs(other, "blue")]);

  await other.reload();
  for (const tab of [page, other]) {
    await objectRows(tab).nth(1).waitFor();
    const rows = await listed(tab);
    assert.deepEqual(rows.map(([id]) => id).sort(), [1, 2]);
    assert.deepEqual(rows.map(([, name]) => name).sort(), ["blue", "red"]);
  }
});

test("another tab's edit leaves undo in place, and undo leaves that edit in place", async (t) => {
  const page = await openPage(t);
  await openFiles(page, onDisk(t, [bands("a.png"), bands("b.png")]));
  await key(page, "c");
  await draw(page, 240, [[40, 60]]).then(() => keepAs(page, "red"));
  const other = await secondTab(page);
  await press(other, "b.png");
  await press(page, "Remove this picture");
  await draw(other, 240, [[200, 60]]).then(() => keepAs(other, "blue"));

  await press(page, "Undo");
  for (const tab of [page, other]) {
    for (const name of ["a.png", "b.png"]) await button(tab, `${name}, 1 object`).waitFor();
  }
});

test("labels removed in one tab stay removed when another loads some", async (t) => {
  const page = await openPage(t, { at: "#mode=inspect" });
  const [a, b, labelsOfA, labelsOfB] = onDisk(
    t,
    ["a.png", "b.png", "a.labels.png", "b.labels.png"].map((name) => bands(name)),
  );
  await openFiles(page, [a, b, labelsOfA]);
  const other = await secondTab(page);
  await press(page, "Remove labels");
  await openFiles(other, [labelsOfB]);

  await page.reload();
  for (const tab of [page, other]) {
    await press(tab, "b.png");
    await tab.getByText("Against 1 label file of yours").waitFor();
    await press(tab, "a.png");
    assert.equal(await tab.getByText("Load this picture’s labels").count(), 1);
  }
});

test("options are back at the plain address, and kept work asks for lasting storage", async (t) => {
  const page = await openPage(t);
  await page.evaluate(() => (navigator.storage.persist = async () => (globalThis.asked = true)));
  await slide(page, "Detail", 70);
  assert.equal(await page.evaluate(() => globalThis.asked), undefined);
  await draw(page, 600, [[290, 150]]).then(() => key(page, "k"));
  assert.equal(await page.evaluate(() => globalThis.asked), true);

  await comeBack(page);
  assert.equal(await page.getByRole("slider", { name: "Detail" }).inputValue(), "70");
});

test("every unreadable file is named, and none enters the work or blocks undo", async (t) => {
  const page = await openBands(t);
  await draw(page, 240, [[40, 60]]).then(() => key(page, "k"));
  const cut = readFileSync(samplePath("chelsea.png")).subarray(0, 40_000);
  const bad = Array.from({ length: 7 }, (_, index) => ({ name: `z${index}.png`, buffer: cut }));
  await openFiles(page, onDisk(t, [bands("good.png"), ...bad]));
  const alerts = await page.getByRole("alert").allInnerTexts();
  assert.deepEqual(
    alerts.map((text) => /^(\S+) could not be opened: .*cut short/.exec(text)?.[1]).sort(),
    bad.map(({ name }) => name),
  );
  await press(page, "Dismiss all 7");
  assert.deepEqual(await exportedNames(page), ["bands.png", "good.png"]);
  await key(page, "Control+z");
  assert.deepEqual([await listed(page), await selectedArea(page)], [[], BAND]);
});

test("opening one's own saved work doubles nothing, and brings back what is gone", async (t) => {
  const page = await openBands(t);
  for (const x of [40, 120]) await draw(page, 240, [[x, 60]]).then(() => keepAs(page, `at ${x}`));
  const [file] = onDisk(t, [await saved(page, "More", "Save work to a file .cmmh")]);
  await press(page, "Remove object 2");
  await openFiles(page, [file]);
  assert.deepEqual(await exportedNames(page), ["bands.png"]);
  assert.deepEqual(
    (await listed(page)).map(([, name]) => name),
    ["at 40", "at 120"],
  );
});

const LAYOUT_1 = readFileSync(join(root, "tests/fixtures/indexeddb-v1.json"), "utf8");

/** The site in a browser whose database holds `json`, in which blobs and maps are spelled out. */
async function openOver(t, json) {
  const folders = { "/site/": join(root, "dist"), "/": join(root, "tests/support") };
  const { url } = await serveFor(t, folders);
  const page = await newPage(t, { serviceWorkers: "block", ...WIDE });
  await page.goto(`${url}blank.html`);
  await page.evaluate(async (json) => {
    const stored = JSON.parse(json, (_, value) => {
      if (value?.blob) return new File([Uint8Array.fromBase64(value.blob)], value.name, value);
      return Array.isArray(value?.map) ? new Map(value.map) : value;
    });
    const opening = indexedDB.open("cmmh");
    opening.onupgradeneeded = () => {
      const store = opening.result.createObjectStore("page");
      for (const [key, value] of Object.entries(stored)) store.put(value, key);
    };
    await new Promise((done) => (opening.onsuccess = done));
  }, json);
  await page.goto(`${url}site/`);
  await settled(page);
  return page;
}

test("what the first release stored opens whole, and again after a reload", async (t) => {
  const page = await openOver(t, LAYOUT_1);
  for (const visit of [1, 2]) {
    await press(page, "a.png, 2 objects");
    assert.deepEqual(await listed(page), [
      [1, "red", BAND],
      [2, "no class", BAND],
    ]);
    await press(page, "zoë <b>.png, 1 object");
    assert.deepEqual(await listed(page), [[3, "blue", BAND]]);
    assert.equal(await selectedArea(page), 2 * BAND);
    assert.deepEqual(await exportedNames(page), ["a.png", "zoë _b_.png"]);
    assert.ok(bands().buffer.equals((await exported(page))["images/a.png"]));
    await press(page, "Inspect");
    await page.getByText("Against 1 label file of yours").waitFor();
    if (visit === 1) await comeBack(page);
  }
  await press(page, "Work");
  await keepAs(page, "red");
  assert.deepEqual((await listed(page)).at(-1), [4, "red", 2 * BAND]);
  assert.deepEqual(page.errors, []);
});

test("what a later version stored is named, and is not written over", async (t) => {
  const page = await openOver(t, JSON.stringify({ index: { layout: 99 } }));
  await draw(page, 600, [[290, 150]]);
  await page.getByText("not kept: save to a file").waitFor();
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  assert.match(await page.getByRole("alert").innerText(), /could not be read.*newer version/);
});
