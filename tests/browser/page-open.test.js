import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { openSite } from "../support/browser.js";
import {
  bands,
  button,
  caption,
  choose,
  key,
  numberIn,
  onScreen,
  openFiles,
  openPage,
  pngOf,
  press,
  readPng,
  samplePath,
  saved,
  settled,
  slide,
} from "../support/page.js";

const heading = (page) => page.locator(".about h2").innerText();

/** The pixels of the stage's layers. */
const drawn = (page) =>
  page
    .locator(".surface canvas")
    .evaluateAll((all) => all.map((canvas) => canvas.toDataURL()).join());

test("the page opens on a segmented sample, the same with threads and without", async (t) => {
  const seen = [];
  for (const isolated of [true, false]) {
    const page = await openPage(t, { isolated });
    assert.match(await page.locator(".about").innerText(), /Coffee\s+600 × 400 · Rachel Michetti/);
    assert.ok(numberIn(await caption(page)) > 1);
    seen.push(await drawn(page));

    await page.keyboard.press("?");
    const cores = await page.evaluate(() => Math.min(8, navigator.hardwareConcurrency));
    await page.getByText(`on ${isolated ? cores : 1} thread`).waitFor();
    const fetched = await page.evaluate(() =>
      performance.getEntriesByType("resource").map(({ name }) => name),
    );
    assert.deepEqual(
      fetched.filter((url) => !url.startsWith(page.url().split("#")[0])),
      [],
    );
    assert.deepEqual(page.errors, []);
  }
  assert.ok(seen[0] === seen[1]);
});

test("a picture comes by picker, by drop or by paste", async (t) => {
  const page = await openPage(t);
  await openFiles(page, [bands("picked.png")]);
  assert.equal(await heading(page), "picked.png");
  assert.match(await caption(page), /3 segments/);

  for (const way of ["drop", "paste"]) {
    await page.evaluate(
      ([way, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], `${way}.png`));
        const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
        document.body.dispatchEvent(new (way === "drop" ? DragEvent : ClipboardEvent)(way, init));
      },
      [way, [...bands().buffer]],
    );
    await settled(page);
    assert.equal(await heading(page), `${way}.png`);
    assert.match(await caption(page), /3 segments/);
  }
});

test("a bad file is named with its cause, and the next one opens", async (t) => {
  const page = await openPage(t);
  await openFiles(page, [
    { name: "a-cut.png", buffer: readFileSync(samplePath("chelsea.png")).subarray(0, 40_000) },
    { name: "b-page.jpg", buffer: Buffer.from("<!doctype html><title>404</title>") },
    bands("c-good.png"),
  ]);
  const alerts = (await page.getByRole("alert").allInnerTexts()).sort();
  assert.equal(alerts.length, 2);
  assert.match(alerts[0], /^a-cut\.png could not be opened: .+/);
  assert.match(alerts[1], /^b-page\.jpg could not be opened: .*(HTML|web page)/);
  assert.match(await page.locator(".about").innerText(), /c-good\.png\s+240 × 120 · 1 of 1/);
});

test("Inspect shows the volume under a slider, each cost, the winners and the result", async (t) => {
  const page = await openPage(t, { at: "#mode=inspect&preset=paper" });
  const countAt = async (layer) => {
    await slide(page, "Hypothesis", layer);
    return numberIn(await page.locator(".caption .hint").innerText());
  };
  assert.ok((await countAt(0)) > (await countAt(29)));

  const maps = ["Hypothesis", "Edge cost", "Stability cost", "Combined cost", "Winner", "Result"];
  const pictures = new Set();
  for (const name of maps) {
    await choose(page, name);
    assert.ok((await caption(page)).startsWith(name));
    assert.equal(await page.locator(".stage .ramp").count(), /cost|Winner/.test(name) ? 1 : 0);
    pictures.add(await drawn(page));
  }
  assert.equal(pictures.size, maps.length);

  await choose(page, "Edge cost");
  await page.mouse.move(...(await onScreen(page, 600, [300, 150])));
  await settled(page);
  assert.match(await page.locator(".readout").textContent(), /^[01]\.\d{3}$/);
  assert.deepEqual(page.errors, []);
});

test("one hypothesis from the gradient can be inspected in a fresh browser", async (t) => {
  const page = await openPage(t, { at: "#mode=inspect&contours=gradient&hypotheses=1" });
  assert.deepEqual(await page.getByRole("alert").allInnerTexts(), []);
  assert.match(await caption(page), /segments/);
});

test("the hypotheses' scores follow every option that changes them", async (t) => {
  const scores = async (page) => {
    const row = page.getByRole("row", { name: /^Hypothesis \d/ });
    await row.waitFor();
    return row.innerText();
  };
  const at = "#mode=inspect&preset=paper&layer=1";
  const [page, fresh] = [
    await openPage(t, { at }),
    await openPage(t, { at: `${at}&mergeSlivers=false` }),
  ];
  const [before, expected] = [await scores(page), await scores(fresh)];
  assert.notEqual(before, expected);
  await page.evaluate(() => (location.hash += "&mergeSlivers=false"));
  const cells = page.getByRole("row", { name: expected.replace(/\s+/g, " ") });
  await cells.waitFor();
});

test("a picture that comes with numbered label files is scored against them", async (t) => {
  const page = await openPage(t, { at: "#mode=inspect" });
  const labels = (name) => pngOf(name, 240, 120, (x) => Array(3).fill(1 + Math.floor(x / 80)));
  await openFiles(page, [labels("bands_1.png"), bands(), labels("bands_2.png")]);
  assert.match(await page.locator(".about").innerText(), /bands\.png\s+240 × 120 · 1 of 1/);
  await page.getByText("Against 2 label files of yours").waitFor();
});

test("void labels count in no score once they are named", async (t) => {
  const page = await openPage(t, { at: "#mode=inspect" });
  const label = (x) => (Math.abs(x - 80) < 9 ? 255 : Math.floor(x / 80));
  const labels = pngOf("bands.labels.png", 240, 120, (x) => Array(3).fill(label(x)));
  await openFiles(page, [bands(), labels]);
  await page.getByRole("row", { name: /^Result 0\.9/ }).waitFor();
  await page.getByLabel("Ignore the label").fill("255");
  await key(page, "Enter");
  await page.getByRole("row", { name: /^Result 1\.000 0\.00 1\.000/ }).waitFor();
});

test("the latest change of an option wins, and more detail gives more segments", async (t) => {
  const page = await openPage(t);
  await slide(page, "Detail", 90);
  const fine = await caption(page);
  await slide(page, "Detail", 10);
  assert.ok(numberIn(await caption(page)) < numberIn(fine));

  await page.getByRole("slider", { name: "Detail" }).evaluate((slider) => {
    for (const place of [20, 100, 0, 55, 90]) {
      slider.value = place;
      slider.dispatchEvent(new Event("input"));
    }
  });
  await settled(page);
  assert.equal(await caption(page), fine);
});

test("options are folded away, show only what has an effect, and go to a file and back", async (t) => {
  const page = await openPage(t);
  assert.equal(await page.getByLabel("Preset").count(), 0);
  await page.getByText("Options", { exact: false }).and(page.locator("summary")).click();
  await page.getByLabel("Preset").selectOption("paper");
  await settled(page);
  for (const name of ["Count", "Finest κ", "Smoothness λ", "Minimum size"]) {
    assert.equal(await page.getByRole("slider", { name }).count(), 1, name);
  }
  assert.equal(await page.getByRole("slider", { name: "Edge weight" }).count(), 0);
  await page.getByRole("combobox", { name: "Weights" }).selectOption("manual");
  await page.getByRole("slider", { name: "Edge weight" }).waitFor();

  const before = numberIn(await caption(page));
  await page.getByLabel("Minimum size, exactly").fill("5000");
  await key(page, "Enter");
  const after = numberIn(await caption(page));
  assert.ok(after < before);

  const file = await saved(page, "Save parameters");
  await press(page, "Reset");
  assert.notEqual(numberIn(await caption(page)), after);
  await openFiles(page, [file]);
  assert.equal(numberIn(await caption(page)), after);
});

test("a link opens exactly the view that it was copied from", async (t) => {
  const page = await openPage(t, { at: "#mode=teach" });
  await press(page, "Astronaut");
  await press(page, "Step 5: Does it stay the same?");
  await slide(page, "Hypothesis", 7);
  await page.mouse.click(...(await onScreen(page, 512, [220, 130])));
  await page.mouse.move(0, 0);
  await page.waitForURL(/#mode=teach&sample=astronaut&step=5&layer=8&probe=2\d\d,1\d\d$/);
  await settled(page);

  const other = await openPage(t, { at: new URL(page.url()).hash });
  assert.equal(
    await other.locator(".lesson").innerText(),
    await page.locator(".lesson").innerText(),
  );
  assert.ok((await drawn(other)) === (await drawn(page)));
});

test("a link with a bad option says so, and still shows a result", async (t) => {
  const page = await openPage(t, { at: "#sample=nothing&detail=7&layer=-1&probe=x" });
  assert.match(await page.getByRole("alert").innerText(), /`detail`/);
  assert.equal(await heading(page), "Coffee");
  assert.ok(numberIn(await caption(page)) > 1);
});

test("labels score the result and each hypothesis, and wrong-sized ones are refused", async (t) => {
  const page = await openPage(t, { at: "#mode=inspect" });
  const row = (name) => page.getByRole("row", { name }).getByRole("cell").allInnerTexts();
  await page.getByText("model-labelled").waitFor();
  assert.ok((await row("Result")).every((cell) => Number(cell) > 0));
  assert.equal(await page.locator(".panel .plot circle").count(), 30);

  await openFiles(page, [bands()]);
  await openFiles(page, [pngOf("small.png", 10, 10, () => [1, 1, 1])], "#open-labels");
  assert.match(await page.getByRole("alert").innerText(), /10 × 10, but bands\.png is 240 × 120/);
  await press(page, "Dismiss");

  await openFiles(page, [bands("bands.labels.png")]);
  assert.deepEqual(await row("Result"), ["1.000", "0.00", "1.000", "0.0"]);

  // One segment over the three bands: a third of the pairs agree, and VOI is log2(3).
  const runs = Array.from({ length: 120 }, (_, y) => `0 ${y} 0 239`);
  const seg = ["format ascii cr", "width 240", "height 120", "segments 1", "data", ...runs, ""];
  await openFiles(page, [{ name: "bands.seg", buffer: Buffer.from(seg.join("\n")) }]);
  await page.reload();
  await settled(page);
  assert.deepEqual((await row("Result")).slice(0, 3), ["0.333", "1.58", "0.333"]);
});

test("the stage and every plot can be saved for a slide", async (t) => {
  const page = await openPage(t, { at: "#mode=inspect&look=mean" });
  const svg = await saved(page, "Save: COV of each hypothesis", "Save as SVG");
  assert.match(svg.buffer.toString(), /Fused result/);
  assert.doesNotMatch(svg.buffer.toString(), /var\(/);

  await openFiles(page, [bands()]);
  await choose(page, "Result");
  const file = await saved(page, "Save this view");
  assert.equal(file.name, "bands-result.png");
  const { width, height, data } = readPng(file.buffer);
  const middle = 4 * (Math.floor(height / 2) * width + width / 2);
  assert.equal(width, 1920);
  assert.deepEqual([...data.subarray(middle, middle + 4)], [40, 180, 60, 255]);
});

test("a page that cannot get its wasm says why, once", async (t) => {
  const intercept = (request, response) =>
    request.url.endsWith(".wasm") && response.writeHead(503).end();
  const page = await openSite(t, { intercept });
  assert.match(await page.getByRole("alert").innerText(), /\.wasm: HTTP 503/);
  assert.ok(await button(page, "Open pictures").isVisible());
});

test("Inspect offers no costs for a preset that has none, and a new preset keeps Detail", async (t) => {
  const page = await openPage(t, { at: "#mode=inspect&sample=coins&detail=0.8" });
  await page.locator("summary", { hasText: "Options" }).click();
  assert.equal(await page.getByRole("option", { name: "supplied" }).count(), 0);
  await page.getByLabel("Preset").selectOption("untrained");
  await page.waitForURL(/preset=untrained.*detail=0.8/);
  await page.getByLabel("Preset").selectOption("felzenszwalb");
  await settled(page);
  assert.equal(await page.getByRole("radio", { name: /cost/ }).count(), 0);
});
