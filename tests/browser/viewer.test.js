import assert from "node:assert/strict";
import { test } from "node:test";

import axe from "axe-core";

import { openPackage, serveFor } from "../support/browser.js";
import { samplePath } from "../support/page.js";

/** A page whose `addViewer(attributes)` adds a viewer of the bands, and logs its events. */
async function openViewerPage(t) {
  const page = await openPackage(t, { context: { viewport: { width: 640, height: 600 } } });
  await page.evaluate(async () => {
    cmmh.configureViewers({ threads: 2 });
    const src = URL.createObjectURL(await scenes.fileOf(scenes.bands()));
    globalThis.events = [];
    globalThis.addViewer = (attributes) => {
      const viewer = document.createElement("cmmh-viewer");
      for (const entry of Object.entries({ src, ...attributes })) viewer.setAttribute(...entry);
      for (const type of ["result", "selection", "error"]) {
        viewer.addEventListener(type, ({ detail }) =>
          globalThis.events.push(`${type} ${detail?.count ?? detail?.label ?? detail?.code}`),
        );
      }
      document.body.append(viewer);
    };
  });
  return {
    page,
    add: (attributes) => page.evaluate((given) => globalThis.addViewer(given), attributes),
    async events(count) {
      await page.waitForFunction((count) => globalThis.events.length >= count, count);
      return page.evaluate(() => globalThis.events.splice(0));
    },
  };
}

const pixelAt = (page, x, y) =>
  page
    .locator("canvas")
    .first()
    .evaluate(
      (canvas, at) =>
        canvas
          .getContext("2d")
          .getImageData(...at, 1, 1)
          .data.join(),
      [x, y],
    );

test("a viewer shows the result, then each hypothesis and cost map", async (t) => {
  const { page, add, events } = await openViewerPage(t);
  await add({ preset: "paper", hypotheses: "8" });
  assert.deepEqual(await events(1), ["result 3"]);
  assert.equal(await pixelAt(page, 60, 30), "40,180,60,255");

  await page.getByRole("button", { name: "Hypotheses" }).click();
  await page.getByRole("slider").fill("7");
  await page.getByText("Hypothesis 8 of 8").waitFor();
  assert.notEqual(await pixelAt(page, 60, 30), "40,180,60,255");
  for (const name of ["Edge cost", "Stability cost", "Combined cost", "Winner"]) {
    await page.getByRole("button", { name }).click();
    await page.getByRole("button", { name, pressed: true }).waitFor();
    await page.locator('[part="legend"]').waitFor();
  }
  await page.getByRole("slider").waitFor({ state: "hidden" });

  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run("cmmh-viewer"));
  assert.deepEqual([violations, page.errors, await events(0)], [[], [], []]);
});

test("a click or an arrow key selects a segment", async (t) => {
  const { page, add, events } = await openViewerPage(t);
  await add();
  await events(1);
  await page.getByRole("img").click();
  await page.getByText("Segment 2 of 3, 2,400 pixels").waitFor();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft", "Escape"])
    await page.keyboard.press(key);
  assert.deepEqual(
    await events(5),
    [2, 3, 1, 3, undefined].map((label) => `selection ${label}`),
  );
});

test("a bad source, option or view is an error, and the latest change wins", async (t) => {
  const { page, add, events } = await openViewerPage(t);
  const set = (attributes) =>
    page.locator("cmmh-viewer").evaluate((viewer, attributes) => {
      for (const entry of attributes) viewer.setAttribute(...entry);
    }, attributes);

  await add({ "min-size": "lots" });
  assert.deepEqual(await events(1), ["error bad-option"]);
  assert.match(await page.getByRole("status").innerText(), /`minSize`.*"lots"/);
  await set([
    ["min-size", "10"],
    ["min-size", "9000"],
  ]);
  assert.deepEqual(await events(1), ["result 1"]);
  await set([["view", "sideways"]]);
  assert.deepEqual(await events(1), ["error bad-option"]);
  await set([
    ["view", "result"],
    ["src", "/missing.png"],
  ]);
  assert.deepEqual(await events(1), ["error download"]);
});

test("viewers start when scrolled to, share one pool, and end it when they are gone", async (t) => {
  const { page, add, events } = await openViewerPage(t);
  await page.evaluate(() => (document.body.style.paddingTop = "3000px"));
  await add();
  await page.evaluate(() => new Promise((done) => setTimeout(done, 300)));
  assert.equal(page.workers().length, 0);

  await add({ loading: "eager", preset: "untrained" });
  assert.deepEqual(await events(1), ["result 3"]);
  await page.locator("cmmh-viewer").first().scrollIntoViewIfNeeded();
  assert.deepEqual(await events(1), ["result 3"]);
  assert.equal(page.workers().length, 3, "one that takes calls, and two threads");

  const ended = page.workers().map((worker) => new Promise((end) => worker.on("close", end)));
  await page.evaluate(() => document.body.replaceChildren());
  await Promise.all(ended);
});

test("the object tool takes a band by click, key or call, and exports it", async (t) => {
  const { page, add, events } = await openViewerPage(t);
  await add({ tool: "object", preset: "untrained" });
  assert.deepEqual(await events(1), ["result 3"]);
  const viewer = page.locator("cmmh-viewer");
  /** The number of bands that are taken after an action, by the event that it fires. */
  async function bandsAfter(action) {
    await viewer.evaluate((viewer) => {
      globalThis.fired = new Promise((done) => viewer.addEventListener("object", done));
    });
    await action();
    const area = await page.evaluate(async () => (await globalThis.fired).detail?.area ?? 0);
    return Math.round(area / 600) / 4;
  }
  const stage = page.getByRole("img");
  assert.equal(await bandsAfter(() => stage.click({ position: { x: 60, y: 100 } })), 1);
  assert.equal(await bandsAfter(() => stage.press("Enter")), 2);
  assert.equal(await bandsAfter(() => page.getByRole("button", { name: "Undo" }).click()), 1);
  assert.equal(await bandsAfter(() => stage.press("Escape")), 0);

  const exported = await viewer.evaluate(async (viewer) => {
    await viewer.selectObject([[100, 30]]);
    const { width, height } = await createImageBitmap(
      await viewer.exportObject("mask", { crop: true }),
    );
    return [width, height, viewer.object.box];
  });
  assert.deepEqual(exported.slice(0, 2), [exported[2].width, exported[2].height]);
  assert.ok(Math.abs(exported[2].x - 80) <= 1);
  const replace = () => viewer.evaluate((viewer) => void (viewer.source = scenes.bands()));
  assert.equal(await bandsAfter(replace), 0);
});

const LAYOUTS = {
  block: "<div>X</div>",
  flex: '<figure style="display: flex; flex-direction: column; align-items: center">X</figure>',
  row: '<div style="display: flex; align-items: start">X<span>Text</span></div>',
  grid: '<div style="display: grid; grid-template-columns: 1fr 1fr; align-items: start">X</div>',
  table: '<figure style="display: table">X</figure>',
  float: '<div style="float: right">X</div>',
};

test("a viewer takes an image's size in every layout, and shifts nothing when it is given one", async (t) => {
  const page = await openPackage(t, { context: { viewport: { width: 800, height: 900 } } });
  for (const [name, layout] of Object.entries(LAYOUTS)) {
    for (const size of ["", 'width="450" height="300"']) {
      const seen = await page.evaluate(
        async ([layout, size]) => {
          const attributes = `src="/samples/coffee.png" ${size}`;
          const place = (html) =>
            (document.body.innerHTML = `${layout.replace("X", html)}<p>After</p>`);
          const sides = (element) => [element.offsetWidth, element.offsetHeight];
          place(`<img ${attributes} style="max-width: 100%; height: auto">`);
          await document.querySelector("img").decode();
          const image = sides(document.querySelector("img"));

          place(`<cmmh-viewer ${attributes} preset="untrained"></cmmh-viewer>`);
          let shift = 0;
          const add = (entries) => entries.forEach(({ value }) => (shift += value));
          const shifts = new PerformanceObserver((list) => add(list.getEntries()));
          shifts.observe({ type: "layout-shift" });
          const viewer = document.querySelector("cmmh-viewer");
          await new Promise((done) => viewer.addEventListener("result", done));
          for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
          add(shifts.takeRecords());
          return { image, viewer: sides(viewer.shadowRoot.querySelector("canvas")), shift };
        },
        [layout, size],
      );
      const message = `${name} ${size}: ${JSON.stringify(seen)}`;
      assert.ok(
        seen.image.every((side, axis) => Math.abs(side - seen.viewer[axis]) <= 1),
        message,
      );
      assert.ok(!size || seen.shift < 0.02, message);
    }
  }
});

test("under max-height the picture shrinks and keeps its shape", async (t) => {
  const { page, add, events } = await openViewerPage(t);
  await add({ src: "/samples/coffee.png", style: "max-height: 250px" });
  await events(1);
  const whole = await page.locator("cmmh-viewer").boundingBox();
  const picture = await page.locator("canvas").first().boundingBox();
  const status = await page.getByRole("status").boundingBox();
  assert.ok(whole.height <= 250 && status.y + status.height <= whole.y + 250);
  assert.ok(picture.height > 120 && Math.abs(picture.width / picture.height - 1.5) < 0.02);
});

test("the reader gets the photograph when the wasm fails, or the host sends no CORS header", async (t) => {
  const far = await serveFor(t, { "/": samplePath("") }, { isolated: false });
  for (const [html, isWasmLost, message] of [
    ['<cmmh-viewer><img src="/samples/coffee.png" alt="Coffee"></cmmh-viewer>', true, /wasm/],
    ['<cmmh-viewer src="/samples/coffee.png"></cmmh-viewer>', true, /wasm/],
    [`<cmmh-viewer src="${far.url}coffee.png"></cmmh-viewer>`, false, /CORS/],
  ]) {
    const intercept = ({ url }, response) =>
      isWasmLost && url.endsWith(".wasm") && response.writeHead(404).end();
    const page = await openPackage(t, { isolated: false, intercept });
    await page.evaluate((html) => (document.body.innerHTML = html), html);
    await page.getByRole("status").filter({ hasText: message }).waitFor();
    const shown = page.locator("img:visible");
    await shown.evaluate((image) => image.complete || new Promise((done) => (image.onload = done)));
    assert.deepEqual(
      await shown.evaluate((image) => [image.naturalWidth, image.offsetHeight]),
      [600, 400],
    );
  }
});

test("properties stand for attributes, a hypothesis has its own count, and an idle Escape passes", async (t) => {
  const { page, add, events } = await openViewerPage(t);
  await add({ src: "/samples/coffee.png", "min-size": "30" });
  await events(1);
  const viewer = page.locator("cmmh-viewer");
  const seen = await viewer.evaluate(async (viewer) => {
    Object.assign(viewer, { view: "hypotheses", layer: 0 });
    const { layers } = await viewer.session.volume({ minSize: 30 });
    const escape = new KeyboardEvent("keydown", { key: "Escape", cancelable: true });
    const isPassed = viewer.shadowRoot.querySelector("[role=img]").dispatchEvent(escape);
    return [viewer.minSize, viewer.getAttribute("view"), isPassed, layers[0].count];
  });
  assert.deepEqual(seen.slice(0, 3), [30, "hypotheses", true]);
  await page.getByText(`${seen[3]} segments`).waitFor();
});
