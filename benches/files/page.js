// Runs inside the page.

const REPEATS = 5;
/** @type {import("cmmh").ResultFormat[]} */
const RESULT_FORMATS = ["labels", "npy", "mean", "outlines", "svg", "geojson", "coco"];
/** @type {import("cmmh").SelectionFormat[]} */
const SELECTION_FORMATS = ["mask", "cutout"];

/** @param {() => Promise<unknown>} job */
async function median(job, repeats = REPEATS) {
  const times = [];
  for (let i = 0; i < repeats; i++) {
    const start = performance.now();
    await job();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[repeats >> 1] ?? NaN;
}

/**
 * Milliseconds for decoding, scoring, editing and each export of one picture, through the package.
 * @param {typeof import("cmmh")} cmmh
 * @param {string} url
 */
export async function timeFiles(cmmh, url) {
  const segmenter = await cmmh.createSegmenter({ threads: 2 });
  const file = await (await fetch(url)).blob();
  /** @type {Record<string, number>} */
  const times = { decode: await median(async () => (await segmenter.open(file)).close()) };
  const session = await segmenter.open(file);
  const result = await session.segment();
  times.segments = await median(() => session.segments());
  const { width, height } = session;
  const labels = new Uint32Array(width * height);
  for (let y = 0; y < height; y++) {
    labels.set(result.labels.subarray(y * width, (y + 1) * width), (height - 1 - y) * width);
  }
  times.score = await median(async () => {
    const upsideDown = await cmmh.createTruth(segmenter, { ...result, labels });
    await upsideDown.scoreResult(session);
    upsideDown.close();
  });
  times.prepare = await median(async () => {
    const fresh = await cmmh.createWorkspace(segmenter);
    await fresh.prepare(session);
    fresh.close();
  });

  const work = await cmmh.createWorkspace(segmenter);
  const id = await work.add(file);
  await work.prepare(session);
  const turns = Array.from({ length: 300 }, (_, i) => (2 * Math.PI * i) / 300);
  /** @type {import("cmmh").Point[]} */
  const oval = turns.map((a) => [
    width * (0.5 + 0.4 * Math.cos(a)),
    height * (0.5 + 0.49 * Math.sin(a)),
  ]);
  /** @param {number} picture */
  const brush = (picture) => work.brush(picture, { points: oval, radius: width / 40 });
  // Cleared first, or the outline would be the same as before and would not be sent.
  /** @param {() => Promise<void>} edit */
  const afresh = (edit) => median(() => work.clear(id).then(edit));
  times.brush = await afresh(() => brush(id));
  times.click = await afresh(() =>
    work.select(id, session, { tool: "click", points: [[width / 2, height / 2]] }),
  );
  times.lasso = await afresh(() => work.select(id, session, { tool: "lasso", points: oval }));
  for (const format of RESULT_FORMATS) {
    times[format] = await median(() => cmmh.exportResult(session, format));
  }
  for (const format of SELECTION_FORMATS) {
    times[format] = await median(() => work.exportSelection(id, format, { session }));
  }

  // What a page would take without the package.
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.drawImage(await createImageBitmap(file), 0, 0);
  times["browser: decode"] = await median(async () => (await createImageBitmap(file)).close());
  times["browser: encode a PNG"] = await median(() => canvas.convertToBlob());
  times["browser: labels to a Blob"] = await median(async () => new Blob([labels.slice()]));

  for (let count = 1; count < 50; count++) {
    const picture = await work.add(file);
    await brush(picture);
    await work.keep(picture);
  }
  const saved = await work.save();
  times["save 50"] = await median(() => work.save());
  times["open 50"] = await median(() => cmmh.createWorkspace(segmenter, saved), 3);
  times["zip 50"] = await median(() => work.exportAll(), 3);
  segmenter.dispose();
  return times;
}
