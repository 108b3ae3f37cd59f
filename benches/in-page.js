// The timings that run in Chromium, through the package's public API.

const PACKAGE = "/pkg/index.js";
/** @type {typeof import("cmmh")} */
const cmmh = await import(PACKAGE);

/** Lets the browser's optimising compiler finish, as it has by a user's second picture. */
const WARM_UP_RUNS = 3;
const ABORTS = 16;
const WARM_UP_PICTURE = "/samples/coffee.png";

/** @param {string} url */
async function pixelsAt(url) {
  const bitmap = await createImageBitmap(await (await fetch(url)).blob());
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
  if (!context) throw new Error(`no canvas can hold ${url}`);
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, bitmap.width, bitmap.height);
}

/** @param {number} threads */
async function segmenterOn(threads) {
  const segmenter = await cmmh.createSegmenter({ threads });
  if (segmenter.threads !== threads) throw new Error(`could not have ${threads} threads`);
  return segmenter;
}

/** @param {() => unknown} work */
async function milliseconds(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/**
 * @param {import("cmmh").Segmenter} segmenter
 * @param {ImageData} pixels
 * @param {import("cmmh").Options} options
 */
async function timeOne(segmenter, pixels, options) {
  /** @type {import("cmmh").Progress[]} */
  const stages = [];
  const onProgress = stages.push.bind(stages);
  const ms = await milliseconds(() => segmenter.segment(pixels, { ...options, onProgress }));
  return { ms, stages };
}

/**
 * Decoded beforehand, or clearing up after one picture would compete with the timing of it.
 * @param {string[]} urls
 */
async function decodeAll(urls) {
  /** @type {Record<string, ImageData>} */
  const decoded = {};
  for (const url of urls) decoded[url] ??= await pixelsAt(url);
  return urls.map((url) => decoded[url]);
}

/**
 * Decoded pixels in and labels out, with nothing cached between pictures.
 * @param {string[]} urls
 * @param {number} threads
 * @param {import("cmmh").Options} options
 */
export async function segment(urls, threads, options) {
  // It warms up on another picture, so that each of these is timed the first time that it is seen.
  const pictures = await decodeAll([...Array(WARM_UP_RUNS).fill(WARM_UP_PICTURE), ...urls]);
  const segmenter = await segmenterOn(threads);
  const timings = [];
  for (const pixels of pictures) timings.push(await timeOne(segmenter, pixels, options));
  return { timings: timings.slice(WARM_UP_RUNS), ...(await segmenter.stats()) };
}

/**
 * The same at the full working size, for pictures of two sizes that take turns, so that both meet
 * the same load on the machine. Each size has workers, and so a peak of memory, of its own.
 * @param {string[]} urls
 * @param {number} threads
 * @param {import("cmmh").Preset} preset
 */
export async function inTurns(urls, threads, preset) {
  const pictures = await decodeAll([...urls.slice(0, 2), ...urls]);
  const segmenters = [await segmenterOn(threads), await segmenterOn(threads)];
  /** @type {Awaited<ReturnType<typeof timeOne>>[][]} */
  const timings = [[], []];
  for (const [index, pixels] of pictures.entries()) {
    const workingPixels = pixels.width * pixels.height;
    timings[index % 2].push(
      await timeOne(segmenters[index % 2], pixels, { preset, workingPixels }),
    );
  }
  return Promise.all(
    segmenters.map(async (one, size) => ({
      timings: timings[size].slice(1),
      ...(await one.stats()),
    })),
  );
}

/**
 * The session's other features: for each picture, the milliseconds by name.
 * @param {string[]} urls
 */
export async function features(urls) {
  const segmenter = await segmenterOn(2);
  const all = [];
  for (const url of [urls[0], ...urls]) {
    /** @type {Record<string, number>} */
    const times = {};
    /** @type {<T>(name: string, work: () => T | Promise<T>) => Promise<T>} */
    const time = async (name, work) => {
      const began = performance.now();
      const result = await work();
      times[name] = performance.now() - began;
      return result;
    };

    const file = await (await fetch(url)).blob();
    const session = await time("decode the JPEG", () => segmenter.open(file));
    await time("pixels to show", () => session.pixels({ maxSide: 2048 }));
    await time("segment", () => session.segment());
    await time("describe the segments", () => session.segments());
    await time("volume, costs and beliefs for the probe", () =>
      Promise.all([session.volume(), session.costs(), session.fusion()]),
    );
    await time("change `detail`", () => session.segment({ detail: 0.7 }));
    await time("change `lambda`", () => session.segment({ detail: 0.7, lambda: 0.01 }));
    session.close();
    all.push(times);
  }
  return all.slice(1);
}

/**
 * For each picture: the milliseconds of matting its mask to pixels, and of saving a cut-out afresh.
 * @param {string[]} urls Pictures, each followed by its mask.
 */
export async function cutouts(urls) {
  const segmenter = await segmenterOn(2);
  const files = await Promise.all(urls.map(async (url) => (await fetch(url)).blob()));
  const times = [];
  for (const index of [0, ...files.keys()].filter((index) => index % 2 === 0)) {
    /** @param {(work: import("cmmh").Workspace, id: number, session: import("cmmh").Session) => unknown} act */
    const afresh = async (act) => {
      const [work, session] = [
        await cmmh.createWorkspace(segmenter),
        await segmenter.open(files[index]),
      ];
      const id = await work.add(files[index], "photo");
      await work.selectMask(id, files[index + 1]);
      const ms = await milliseconds(() => act(work, id, session));
      for (const held of [work, session]) held.close();
      return ms;
    };
    times.push({
      view: await afresh((work, id, session) => work.viewCutout(id, session, { maxSide: 2048 })),
      save: await afresh((work, id, session) => work.exportSelection(id, "cutout", { session })),
    });
  }
  return { times: times.slice(1), ...(await segmenter.stats()) };
}

/**
 * Files in and labels out, all asked for at once.
 * @param {string[]} urls
 */
export async function batch(urls) {
  const segmenter = await segmenterOn(2);
  const files = await Promise.all(urls.map(async (url) => (await fetch(url)).blob()));
  return milliseconds(() =>
    Promise.all(files.map(async (f) => (await segmenter.segment(f)).count)),
  );
}

/**
 * The milliseconds for each distinct vector of a short search from plain Felzenszwalb. The results
 * of `default` stand in for labels.
 * @param {string[]} urls
 */
export async function tuning(urls) {
  const segmenter = await segmenterOn(2);
  const exampleOf = async (/** @type {string} */ picture) =>
    cmmh.createExample(segmenter, { picture, labels: await segmenter.segment(picture) });
  const examples = await Promise.all(urls.map(exampleOf));
  const start = /** @type {const} */ ({ preset: "felzenszwalb" });
  const search = await cmmh.createTuning(segmenter, examples, {
    start,
    generations: 3,
    holdBack: 0,
  });
  const ms = await milliseconds(() => search.run());
  return ms / (search.history.at(-1)?.evaluations ?? NaN);
}

/**
 * The milliseconds from aborting `paper` at the full working size to the next call's first stage,
 * for aborts at even steps through a run.
 * @param {string[]} urls One large picture.
 * @param {number} threads
 * @param {boolean} inSession
 */
export async function aborts(urls, threads, inSession) {
  const [large, small] = await decodeAll([...urls, WARM_UP_PICTURE]);
  const segmenter = await segmenterOn(threads);
  /** @param {AbortSignal} [signal] */
  async function start(signal) {
    const session = inSession ? await segmenter.open(large) : undefined;
    /** @type {import("cmmh").SegmentOptions} */
    const options = { preset: "paper", workingPixels: large.width * large.height, signal };
    const run = session ? session.segment(options) : segmenter.segment(large, options);
    return { done: run.catch(() => undefined).finally(() => session?.close()) };
  }
  await (
    await start()
  ).done;
  const whole = await milliseconds(async () => (await start()).done);
  const waits = [];
  for (let step = 1; step < ABORTS; step++) {
    const aborter = new AbortController();
    await start(aborter.signal);
    await new Promise((resume) => setTimeout(resume, (whole * step) / ABORTS));
    aborter.abort();
    const began = performance.now();
    let started = Infinity;
    const onProgress = () => (started = Math.min(started, performance.now()));
    await segmenter.segment(small, { onProgress });
    waits.push(started - began);
  }
  return waits;
}
