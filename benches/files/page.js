// Runs inside the page, and in Node.

const REPEATS = 5;
/** @type {import("cmmh").ResultFormat[]} */
const RESULT_FORMATS = ["labels", "npy", "mean", "outlines", "svg", "geojson", "coco", "csv"];
/** @type {import("cmmh").ObjectsFormat[]} */
const IMPORTED_FORMATS = ["labels", "coco", "coco-rle", "yolo"];

/**
 * @param {(round: number) => Promise<unknown>} job
 * @param {(round: number) => Promise<unknown>} [before] It is not timed.
 */
async function median(job, before, repeats = REPEATS) {
  const times = [];
  for (let i = 0; i < repeats; i++) {
    await before?.(i);
    const start = performance.now();
    await job(i);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[repeats >> 1] ?? NaN;
}

/**
 * Milliseconds for decoding, scoring, editing and each export of one picture, through the package.
 * @param {typeof import("cmmh")} cmmh
 * @param {Blob} file
 */
export async function timeFiles(cmmh, file) {
  const segmenter = await cmmh.createSegmenter({ threads: 2 });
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
  const id = await work.add(file, "picture.jpg");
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
  /** @param {(round: number) => Promise<void>} edit */
  const afresh = (edit) => median(edit, () => work.clear(id));
  times.brush = await afresh(() => brush(id));
  times.click = await afresh(() =>
    work.select(id, session, { tool: "click", points: [[width / 2, height / 2]] }),
  );
  // Each round is somewhere else, since answers are remembered.
  /** @type {(round: number, offset: number) => import("cmmh").Point} */
  const spot = (round, offset) => [width * (0.1 + 0.1 * round + offset), height * (0.3 + offset)];
  times.object = await afresh((round) =>
    work.select(id, session, { tool: "object", points: [spot(round, 0.2)] }),
  );
  times.box = await afresh((round) =>
    work.select(id, session, { tool: "box", points: [spot(round, 0), spot(round, 0.4)] }),
  );
  times.lasso = await afresh(() => work.select(id, session, { tool: "lasso", points: oval }));
  for (const format of RESULT_FORMATS) {
    times[format] = await median(() => cmmh.exportResult(session, format));
  }
  times.mask = await median(() => work.exportSelection(id, "mask", { session }));
  times.cutout = await median(
    () => work.exportSelection(id, "cutout", { session }),
    (round) => work.brush(id, { points: [spot(round, 0)], radius: 2 + round }, "subtract"),
  );

  const labelled = await cmmh.exportResult(session, "labels", { name: "picture.jpg" });
  for (const format of IMPORTED_FORMATS) {
    await work.import(labelled);
    const exported = await work.exportObjects(id, format);
    times[`import ${format}`] = await median(
      () => work.import(exported),
      () => work.undo(),
    );
    await work.undo();
  }

  for (let count = 1; count < 50; count++) {
    const picture = await work.add(file);
    await brush(picture);
    await work.keep(picture);
  }
  const saved = await work.save();
  times["save 50"] = await median(() => work.save());
  times["open 50"] = await median(() => cmmh.createWorkspace(segmenter, saved), undefined, 3);
  times["zip 50"] = await median(() => work.exportAll(), undefined, 3);
  segmenter.dispose();
  return times;
}

/**
 * What a page would take without the package.
 * @param {Blob} file
 */
export async function timeBrowser(file) {
  const bitmap = await createImageBitmap(file);
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  return {
    "browser: decode": await median(async () => (await createImageBitmap(file)).close()),
    "browser: encode a PNG": await median(() => canvas.convertToBlob()),
  };
}
