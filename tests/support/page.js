// Using the site as a person does.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { PNG } from "pngjs";

import { openSite, root } from "./browser.js";

export const WIDE = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

export const samplePath = (name) => join(root, "www/app/public/samples", name);

/** Waits until the last input has been seen, nothing is being worked out, and the picture is drawn. */
export async function settled(page) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.waitForFunction(() => document.querySelector(".stage[aria-busy=false] canvas"));
}

/** The site, once it shows its first result. */
export async function openPage(t, { context, ...options } = {}) {
  const page = await openSite(t, { context: { ...WIDE, ...context }, ...options });
  await settled(page);
  return page;
}

/** Another tab of the same browser, at the same address, with the Segment tool. */
export async function secondTab(page) {
  const other = await page.context().newPage();
  await other.goto(page.url());
  await settled(other);
  await key(other, "c");
  return other;
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export async function press(page, name) {
  await button(page, name).click();
  await settled(page);
}

export async function choose(page, name) {
  await page.getByRole("radio", { name, exact: true }).check();
  await settled(page);
}

export async function key(page, name) {
  await page.keyboard.press(name);
  await settled(page);
}

export async function slide(page, name, place) {
  await page.getByRole("slider", { name, exact: true }).fill(String(place));
  await settled(page);
}

export const caption = (page) => page.locator(".caption").innerText();

/** The first whole number in a text, with or without its thousands marked. */
export const numberIn = (text) => Number(text.match(/\d[\d,]*/)?.[0].replaceAll(",", "") ?? 0);

export async function selectedArea(page) {
  return numberIn(await page.getByLabel("Selected area").innerText());
}

/** Where a pixel of a picture `width` pixels wide is on the screen. */
export async function onScreen(page, width, [x, y]) {
  const box = await page.locator(".ground").boundingBox();
  return [box.x + ((x + 0.5) * box.width) / width, box.y + ((y + 0.5) * box.width) / width];
}

/** Clicks at one point of the picture, or drags through several, with a key held. */
export async function draw(page, width, points, held) {
  if (held) await page.keyboard.down(held);
  for (const [index, point] of points.entries()) {
    await page.mouse.move(...(await onScreen(page, width, point)));
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
  if (held) await page.keyboard.up(held);
  await settled(page);
}

/** Presses buttons in turn, and gives the file that the last of them saves. */
export async function saved(page, ...names) {
  const started = page.waitForEvent("download");
  for (const name of names) await button(page, name).click();
  const download = await started;
  return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()) };
}

/** Opens files, each a path or a `{ name, buffer }`, with the picker. */
export async function openFiles(page, files, input = "#open-pictures") {
  const given = files.map((file) => (file.buffer ? { mimeType: "", ...file } : file));
  await page.locator(input).setInputFiles(given);
  await settled(page);
}

/** Writes files into a folder that goes with the test, and gives their paths. */
export function onDisk(t, files) {
  const folder = mkdtempSync(join(tmpdir(), "cmmh-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const { name, buffer } of files) writeFileSync(join(folder, name), buffer);
  return files.map(({ name }) => join(folder, name));
}

/** A PNG file whose pixel at (x, y) is `colour(x, y)`. */
export function pngOf(name, width, height, colour) {
  const png = new PNG({ width, height });
  for (let i = 0; i < width * height; i++) {
    png.data.set([...colour(i % width, Math.floor(i / width)), 255], 4 * i);
  }
  return { name, buffer: PNG.sync.write(png) };
}

const BANDS = [
  [200, 40, 40],
  [40, 180, 60],
  [40, 60, 200],
];

/** 240 × 120, in three upright bands that split at x = 80 and x = 160. */
export const bands = (name = "bands.png") =>
  pngOf(name, 240, 120, (x) => BANDS[Math.floor(x / 80)]);

/** A page with the three bands open, and the Segment tool, which takes exactly one of them. */
export async function openBands(t, options) {
  const page = await openPage(t, options);
  await openFiles(page, onDisk(t, [bands()]));
  await page.waitForURL(/picture=/);
  await key(page, "c");
  return page;
}

export const objectRows = (page) =>
  page.getByRole("list", { name: "Objects" }).getByRole("listitem");

/** The id, class and area of each object in the list. */
export const listed = (page) =>
  objectRows(page).evaluateAll((rows) =>
    rows.map((row) => [
      Number(row.querySelector(".id").textContent),
      row.querySelector("select").selectedOptions[0].text,
      Number(row.querySelector(".area").textContent.replace(/\D/g, "")),
    ]),
  );

export async function keepAs(page, name) {
  await page.getByLabel("Class of the new object").fill(name);
  await key(page, "Enter");
}

export const readPng = (buffer, options) => PNG.sync.read(Buffer.from(buffer), options);
