import assert from "node:assert/strict";
import { test } from "node:test";

import { openPackage } from "../support/browser.js";

test("every preset gives the same labels on any number of threads, run after run", async (t) => {
  const digestsOn = (page, threads) =>
    page.evaluate(async (threads) => {
      const segmenter = await cmmh.createSegmenter({ threads });
      const digests = { threads: segmenter.threads };
      for (const preset of Object.keys(cmmh.presets)) {
        const once = async () => scenes.digest(await segmenter.segment(picture, { preset }));
        const picture = scenes.discs(520, 360);
        digests[preset] = [await once(), await once()];
      }
      segmenter.dispose();
      return digests;
    }, threads);

  const isolated = await openPackage(t);
  const expected = await digestsOn(isolated, 1);
  assert.equal(expected.threads, 1);
  assert.equal(expected.default[0], expected.default[1]);
  assert.deepEqual(await digestsOn(isolated, 2), { ...expected, threads: 2 });
  assert.deepEqual(await digestsOn(isolated, 3), { ...expected, threads: 3 });
  assert.deepEqual(await digestsOn(await openPackage(t, { isolated: false }), 2), expected);
  assert.deepEqual(isolated.errors, []);
});

test("every kind of source gives the three bands", async (t) => {
  const page = await openPackage(t);
  const rows = await page.evaluate(async () => {
    const segmenter = await cmmh.createSegmenter();
    const imageData = scenes.bands();
    const [canvas, blob] = [scenes.canvasOf(imageData), await scenes.fileOf(imageData)];
    const url = URL.createObjectURL(blob);
    const padded = new Uint8Array(await new Blob(["pad", blob]).arrayBuffer());
    const offscreen = new OffscreenCanvas(120, 60);
    offscreen.getContext("2d").putImageData(imageData, 0, 0);
    const video = Object.assign(document.createElement("video"), { muted: true });
    video.srcObject = canvas.captureStream();
    // The stream has no frame until the canvas is drawn on.
    setInterval(() => canvas.getContext("2d").putImageData(imageData, 0, 0), 50);
    await video.play();
    const frame = document.body.appendChild(document.createElement("iframe")).contentWindow;
    const rects = scenes.BAND_COLOURS.map(
      (colour, i) => `<rect x="${40 * i}" width="40" height="60" fill="rgb(${colour})"/>`,
    );
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="120" height="60">${rects}</svg>`;

    const sources = {
      blob,
      file: new File([blob], "named-wrongly.jpg", { type: "image/jpeg" }),
      string: url,
      url: new URL(url),
      buffer: await blob.arrayBuffer(),
      bytes: padded.subarray(3),
      imageData,
      fromAnotherFrame: new frame.ImageData(imageData.data.slice(), 120),
      bitmap: await createImageBitmap(blob),
      image: Object.assign(new Image(), { loading: "lazy", src: url }),
      canvas,
      offscreen,
      video,
      svg: new Blob([svg]),
    };
    const rows = {};
    for (const [name, source] of Object.entries(sources)) {
      const { width, height, count, labels } = await segmenter.segment(source);
      const row = [0, 39, 40, 79, 80, 119].map((x) => labels[30 * width + x]);
      rows[name] = `${labels.constructor.name} ${width}×${height} ${count}: ${row}`;
    }
    return { ...rows, stillTheCallers: imageData.data.length > 0 && sources.bitmap.width > 0 };
  });
  const { stillTheCallers, ...results } = rows;
  assert.ok(stillTheCallers);
  for (const [name, row] of Object.entries(results)) {
    assert.equal(row, "Uint32Array 120×60 3: 1,1,2,2,3,3", name);
  }
});

test("a source is read when the call is made, so the caller may draw the next frame", async (t) => {
  const page = await openPackage(t);
  const counts = await page.evaluate(async () => {
    const segmenter = await cmmh.createSegmenter();
    const image = scenes.bands();
    const canvas = scenes.canvasOf(image);
    const results = [segmenter.segment(image), segmenter.segment(canvas)];
    image.data.fill(255);
    canvas.getContext("2d").fillRect(0, 0, 120, 60);
    return (await Promise.all(results)).map(({ count }) => count);
  });
  assert.deepEqual(counts, [3, 3]);
});

test("a canvas wider than a tile is read whole", async (t) => {
  const page = await openPackage(t);
  const same = await page.evaluate(async () => {
    const segmenter = await cmmh.createSegmenter();
    const image = scenes.discs(4200, 20);
    const session = await segmenter.open(scenes.canvasOf(image));
    const { data } = await session.pixels({ maxSide: 4200 });
    return data.length === image.data.length && data.every((byte, i) => byte === image.data[i]);
  });
  assert.ok(same);
});

test("labels keep their guarantees at any size from 1×1, under any valid options", async (t) => {
  const page = await openPackage(t);
  const faults = await page.evaluate(async () => {
    const segmenter = await cmmh.createSegmenter({ threads: 2 });
    const faults = [];
    for (let seed = 0; seed < 120; seed++) {
      const next = scenes.random(seed * 7919);
      const pick = (values) => values[Math.floor(next() * values.length)];
      const side = () => (seed === 0 ? 1 : pick([1, 2, 3, 5, 17, 33, 64, 90]));
      const image = scenes.discs(side(), side(), seed);
      const holes = pick([0, 0, 0.3, 1]);
      for (let i = 3; i < image.data.length; i += 4) if (next() < holes) image.data[i] = 0;

      const options = { preset: pick(Object.keys(cmmh.presets)) };
      for (const { name, kind } of cmmh.optionSpecs.filter(() => next() < 0.3)) {
        const between = kind.min + next() ** 3 * (kind.max - kind.min);
        options[name] = pick(
          kind.type === "number"
            ? [kind.min, kind.max, kind.integer ? Math.round(between) : between]
            : (kind.values?.filter((value) => value !== "supplied") ?? [true, false]),
        );
      }
      const fault = await segmenter.segment(image, options).then(
        (result) => scenes.brokenGuarantee(result, image),
        (error) => error.message,
      );
      if (fault) faults.push({ seed, size: [image.width, image.height], options, fault });
    }
    return faults;
  });
  assert.deepEqual(faults, []);
});

test("progress names the stages in order, with and without threads", async (t) => {
  const page = await openPackage(t);
  for (const threads of [1, 2]) {
    const reports = await page.evaluate(async (threads) => {
      const reports = [];
      const segmenter = await cmmh.createSegmenter({ threads });
      const onProgress = (progress) => reports.push(progress);
      await segmenter.segment(scenes.discs(400, 300), { preset: "paper", onProgress });
      return reports;
    }, threads);
    assert.equal(
      reports.map(({ stage }) => stage).join(" "),
      "resize colours contours graph hypotheses costs weighting fusion merging labels",
    );
    assert.ok(reports.every(({ fraction }, i) => fraction > (reports[i - 1]?.fraction ?? -1)));
  }
});

test("the weights are fetched once, and never for `untrained` or `felzenszwalb`", async (t) => {
  const asked = [];
  const page = await openPackage(t, { intercept: ({ url }) => void asked.push(url) });
  const fetches = () => asked.filter((url) => url.includes("weights")).length;
  const segment = (preset) =>
    page.evaluate(async (preset) => {
      globalThis.segmenter ??= await cmmh.createSegmenter();
      const session = await globalThis.segmenter.open(scenes.bands());
      await Promise.all([session.segment({ preset }), session.fusion({ preset })]);
    }, preset);

  await segment("untrained");
  await segment("felzenszwalb");
  assert.equal(fetches(), 0);
  await segment("default");
  await segment("paper");
  assert.equal(fetches(), 1);
});

test("`preloadWeights` fetches them before any call, and again only if that failed", async (t) => {
  for (const failures of [0, 1]) {
    let fetches = 0;
    const intercept = ({ url }, response) =>
      url.includes("weights") && ++fetches <= failures && response.writeHead(503).end();
    const page = await openPackage(t, { intercept });
    await page.evaluate(async () => {
      globalThis.segmenter = await cmmh.createSegmenter({ preloadWeights: true });
    });
    while (fetches === 0) await page.waitForTimeout(20);
    const count = await page.evaluate(
      async () => (await globalThis.segmenter.segment(scenes.bands())).count,
    );
    assert.deepEqual([count, fetches], [3, 1 + failures]);
  }
});
