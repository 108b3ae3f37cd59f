import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";

import { openSite } from "../support/browser.js";
import {
  bands,
  button,
  draw,
  keepAs,
  onDisk,
  openBands,
  openFiles,
  pngOf,
  saved,
  settled,
  WIDE,
} from "../support/page.js";

const openTuning = (t, options = "&preset=felzenszwalb") =>
  openSite(t, { at: `#mode=tune${options}`, context: WIDE });

const generation = async (page) =>
  Number(await page.locator("#tune-status").getAttribute("data-generation"));

const reaches = (page, least) =>
  page.waitForFunction(
    (least) => Number(document.querySelector("#tune-status")?.dataset.generation) >= least,
    least,
  );

/** The table of parameters and scores: `{ name: [in use, best] }`. */
async function results(page) {
  const rows = await page.locator("#tune-result tbody tr").allInnerTexts();
  const cells = rows.map((row) => row.split("\t").map((cell) => cell.trim()));
  return Object.fromEntries(cells.map(([name, ...values]) => [name, values.map(Number)]));
}

const choose = (page, input, files) =>
  page.locator(input).setInputFiles(files.map((file) => ({ mimeType: "", ...file })));

/** Waits until the page segments with these values of plain Felzenszwalb's options. */
async function appliedOptionsAre(page, { sigma, k, minSize }) {
  await settled(page);
  await page.waitForURL(/preset=felzenszwalb/);
  const query = new URLSearchParams(new URL(page.url()).hash.slice(1));
  const found = [query.get("sigma") ?? 0.8, query.get("k") ?? 300, query.get("minSize") ?? 50];
  assert.deepEqual(found.map(Number), [sigma, k, minSize]);
}

test("it tunes at once, stops, and its result is exported, applied and loaded again", async (t) => {
  const page = await openTuning(t);
  await reaches(page, 2);
  await button(page, "Stop").click();
  await page.getByText("Stopped after generation").waitFor();

  const table = await results(page);
  for (const score of ["Fitness, training", "Fitness, held back"]) {
    assert.ok(table[score][1] > table[score][0], `${score}: ${table[score]}`);
  }
  const stoppedAt = await generation(page);
  assert.equal(await page.locator(".plot circle").count(), 8 * (stoppedAt + 1));
  await page.locator("[data-figure=best] canvas").waitFor();

  const file = await saved(page, "Export");
  const { version, options } = JSON.parse(file.buffer);
  assert.deepEqual(
    [version, options.sigma, options.k, options.minSize],
    [1, table.sigma[1], table.k[1], table.minSize[1]],
  );

  await button(page, "Apply").click();
  await appliedOptionsAre(page, options);

  await button(page, "Tune").click();
  assert.equal(await generation(page), stoppedAt);
  await button(page, "Continue").click();
  await reaches(page, stoppedAt + 1);
  assert.deepEqual(page.errors, []);
  await page.close();

  const fresh = await openTuning(t);
  const damaged = (from, to) => ({
    name: "damaged.json",
    buffer: Buffer.from(file.buffer.toString().replace(from, to)),
  });
  await choose(fresh, "#tune-parameters", [damaged('"sigma"', '"sigam"')]);
  await fresh.getByRole("alert").getByText("unknown option `sigam`").waitFor();
  await choose(fresh, "#tune-parameters", [damaged('"k": ', '"k": -')]);
  await fresh.getByRole("alert").getByText("option `k` must be a number from").waitFor();
  await choose(fresh, "#tune-parameters", [file]);
  await appliedOptionsAre(fresh, options);
});

test("it pairs the user's pictures with their labels, and names what does not fit", async (t) => {
  const page = await openTuning(t);
  const alert = (text) => page.getByRole("alert").getByText(text).waitFor();
  await page.getByRole("radio", { name: "Your own" }).check();
  await choose(page, "#tune-pictures", [bands("a.png"), bands("<b>.png")]);
  await choose(page, "#tune-labels", [bands("a_1.png"), bands("a_2.png"), bands("c.png")]);
  await page.getByText("2 label files").waitFor();
  await page.getByText("No picture for c.png").waitFor();
  await button(page, "Start").click();
  await alert("no labels for <b>.png");

  await choose(page, "#tune-labels", [pngOf("<b>.labels.png", 9, 9, () => [0, 0, 0])]);
  await page.getByText("1 label file", { exact: true }).waitFor();
  await button(page, "Start").click();
  await alert("<b>.png: the labels are 9×9, not 240×120");

  await choose(page, "#tune-labels", [bands("<b>.labels.png")]);
  await page.getByRole("radio", { name: "COV" }).check();
  await button(page, "Start").click();
  await reaches(page, 3);
  assert.ok((await results(page))["COV, held back"][1] > 0.97);
  assert.deepEqual(page.errors, []);
});

test("pictures, labels and the search are back after a reload, with their files gone", async (t) => {
  const page = await openTuning(t);
  const labels = (name) => pngOf(name, 240, 120, (x) => Array(3).fill(x < 80 ? 1 : 2));
  const files = ["a", "b"].flatMap((stem) => [bands(`${stem}.png`), labels(`${stem}_1.png`)]);
  const paths = onDisk(t, files);
  await page.locator("#open-pictures").setInputFiles(paths);
  await page.getByText("1 label file").nth(1).waitFor();
  for (const path of paths) rmSync(path);
  await button(page, "Start").click();
  await reaches(page, 1);
  await page.getByText(/Finished after|At generation/).waitFor();
  await button(page, "Stop").click();
  await page.getByText("Stopped after generation").waitFor();
  await page.waitForTimeout(500);
  const [stoppedAt, table] = [await generation(page), await results(page)];

  await page.reload();
  await page.getByText("1 label file").nth(1).waitFor();
  assert.deepEqual([await generation(page), await results(page)], [stoppedAt, table]);
  await button(page, "Continue").click();
  await reaches(page, stoppedAt + 1);
  assert.deepEqual(page.errors, []);
});

test("it starts from the options in use, and calls a loss against them a loss", async (t) => {
  const page = await openTuning(t, "");
  await reaches(page, 0);
  const titles = () => page.locator("#tune-result thead th").allInnerTexts();
  assert.deepEqual(await titles(), ["In use", "Best"]);
  assert.ok("detail" in (await results(page)));
  await button(page, "Stop").click();

  // The labels call each picture one segment, and only a large minimum size agrees with them.
  await page.goto(page.url().replace(/#.*/, "#mode=tune&preset=felzenszwalb&minSize=5000"));
  const speckled = (name) =>
    pngOf(name, 240, 120, (x, y) => (x % 40 < 20 && y % 40 < 20 ? [250, 0, 0] : [0, 0, 250]));
  const plain = (name) => pngOf(name, 240, 120, () => [1, 1, 1]);
  const files = ["a", "b"].flatMap((stem) => [speckled(`${stem}.png`), plain(`${stem}_1.png`)]);
  await page.locator("#open-pictures").setInputFiles(onDisk(t, files));
  await page.getByText("1 label file").nth(1).waitFor();
  await page.getByLabel("Start from").selectOption("paper");
  await page.getByRole("radio", { name: "COV" }).check();
  await page.locator("summary", { hasText: "Search settings" }).click();
  const varied = page.getByRole("group", { name: "Options to tune" });
  await varied.getByLabel("lambda", { exact: true }).check();
  for (const name of await varied.locator("label:has(:checked)").allInnerTexts()) {
    if (name.trim() !== "lambda") await varied.getByLabel(name.trim(), { exact: true }).uncheck();
  }
  await button(page, "Start").click();
  await page.getByText("are worse than the options in use: ").waitFor();
  assert.deepEqual(await titles(), ["In use", "Baseline", "Best"]);
  assert.ok(await button(page, "Apply anyway").isVisible());
});

test("it counts the objects that were kept in Work, and a finished search can be extended", async (t) => {
  const page = await openBands(t);
  const isSpot = (x, y) => Math.hypot(x - 120, y - 60) < 25;
  await openFiles(page, [
    pngOf("spot.png", 240, 120, (x, y) => (isSpot(x, y) ? [40, 180, 60] : [9, 9, 9])),
  ]);
  await page.waitForURL(/picture=2/);
  await draw(page, 240, [[120, 60]]);
  await keepAs(page, "green");
  await page.evaluate(
    () => (location.hash = "#mode=tune&examples=own&plan=felzenszwalb,f1,5,4,0,1"),
  );
  await button(page, "Use 1 picture from Work").click();
  await page.getByText("1 label file").waitFor();
  await choose(page, "#tune-labels", [bands("stray.png")]);
  await button(page, "Remove stray.png").click();
  await page.getByText("No picture for").waitFor({ state: "detached" });

  await button(page, "Start").click();
  await button(page, "Run 10 more generations").click();
  await reaches(page, 6);
  assert.equal((await results(page))["Count, training"].at(-1), 1);
  assert.deepEqual(page.errors, []);
});
