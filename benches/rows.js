// What the benchmark measures. Each row returns lines for the tables.

import { copyFileSync, existsSync, readdirSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { setTimeout } from "node:timers/promises";

import { emptyFolder, run } from "../scripts/shell.js";
import { MATTES, median, SCRATCH } from "./bench.js";
import { measurePage } from "./page.js";

/**
 * @typedef {object} Line
 * @property {string} what
 * @property {string} measured
 * @property {[figure: number, target: number | undefined, unit: string]} [against]
 * @property {import("./bench.js").Timing[]} [timings] For the table of stages.
 *
 * @typedef {import("./bench.js").Bench} Bench
 * @typedef {(bench: Bench) => Promise<Line[]>} Row
 */

const PEER_NAMES = { opencv: "OpenCV", "scikit-image": "scikit-image" };
const BATCH = 300;
const LIVE_FRAMES = 150;
/** Chromium keeps a core busy for most of a second with a new window, whatever it shows. */
const WINDOW_START_MS = 1500;

/** @param {number} ms */
const shown = (ms) => `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;
/** @param {import("./bench.js").Timing[]} timings */
const typical = (timings) => median(timings.map(({ ms }) => ms));

/**
 * @param {string} what
 * @param {number} ms
 * @param {number} peerMs
 * @param {number} [target]
 * @returns {Line}
 */
function beside(what, ms, peerMs, target, peer = "OpenCV") {
  const measured = `${shown(ms)} (${peer} ${shown(peerMs)})`;
  return { what, measured, against: [ms / peerMs, target, `× ${peer}`] };
}

/**
 * @param {import("cmmh").Preset} preset
 * @param {"Chromium" | "native"} where
 * @param {number} threads
 * @param {number} [target]
 * @returns {Row}
 */
function whole(preset, where, threads, target) {
  const peer = preset === "paper" ? "scikit-image" : "opencv";
  const what = `\`${preset}\`, ${where}, ${threads} thread${threads > 1 ? "s" : ""}`;
  return async (bench) => {
    const timings =
      where === "native"
        ? bench.native(preset, threads)
        : (await bench.inPage("segment", bench.pictures, threads, { preset })).timings;
    const line = beside(what, typical(timings), bench.peer(peer), target, PEER_NAMES[peer]);
    return [{ ...line, timings }];
  };
}

/** @type {Row} */
async function meanShift(bench) {
  const options = { preset: "paper", kernel: "mean-shift" };
  const { timings } = await bench.inPage("segment", bench.pictures, 2, options);
  const [what, peer] = ["`paper` with mean shift, Chromium, 2 threads", "OpenCV’s mean shift"];
  const peerMs = bench.peer("mean-shift", bench.pictures);
  return [{ ...beside(what, typical(timings), peerMs, undefined, peer), timings }];
}

/**
 * @param {Bench} bench
 * @param {number} [count]
 */
function twelveMegapixels(bench, count) {
  return bench.pictures.slice(0, count).map((path) => bench.large("enlarge", [4240, 2830], [path]));
}

/** @type {Row} */
async function large(bench) {
  const pictures = twelveMegapixels(bench);
  const { timings, memoryBytes } = await bench.inPage("segment", pictures, 2, {});
  const what = "`default`, 12 MP, Chromium, 2 threads";
  const megabytes = memoryBytes / 1e6;
  return [
    { ...beside(what, typical(timings), bench.peer("opencv", pictures), 0.05), timings },
    { what: "its wasm memory", measured: "", against: [megabytes, 250, " MB"] },
  ];
}

/** @type {Row} */
async function scaling(bench) {
  /** @type {[number, number][]} */
  const sizes = [
    [1225, 816],
    [3873, 2582],
  ];
  const mosaics = bench.pictures.flatMap((_, first, all) =>
    sizes.map((size) => bench.large("mosaic", size, [...all.slice(first), ...all.slice(0, first)])),
  );
  const measures = await bench.inPage("inTurns", mosaics, 2, "default");
  const [one, ten] = sizes.map(([width, height], index) => {
    const [workingPixels, { timings, memoryBytes }] = [width * height, measures[index]];
    const [ms, perPixel] = [typical(timings), memoryBytes / workingPixels];
    const what = `full working size, ${Math.round(workingPixels / 1e6)} MP, Chromium, 2 threads`;
    const measured = `${shown(ms)}, ${(memoryBytes / 1e6).toFixed(0)} MB`;
    /** @type {Line} */
    const line = { what, measured, against: [perPixel, 100, " bytes a pixel"], timings };
    return { ms, memoryBytes, line };
  });
  const growth = ten.memoryBytes / one.memoryBytes;
  return [
    one.line,
    ten.line,
    { what: "growth of time, 1 to 10 MP", measured: "", against: [ten.ms / one.ms, 12, "×"] },
    { what: "growth of memory, 1 to 10 MP", measured: "", against: [growth, 12, "×"] },
  ];
}

/** @type {Row} */
async function aborting(bench) {
  const picture = bench.large("mosaic", [2450, 1632], bench.pictures);
  const lines = [];
  for (const [threads, inSession] of [
    [2, true],
    [2, false],
    [1, false],
    [1, true],
  ]) {
    const waits = await bench.inPage("aborts", [picture], threads, inSession);
    const what = `the call after aborting \`paper\` at 4 MP, ${inSession ? "in a session" : "alone"}, on ${threads}`;
    lines.push(
      /** @type {Line} */ ({
        what,
        measured: `median ${shown(median(waits))}`,
        against: [Math.max(...waits), 100, " ms at worst"],
      }),
    );
  }
  return lines;
}

/** @type {Row} */
async function growth(bench) {
  /** @type {[number, number][]} */
  const sizes = [
    [1500, 1000],
    [4899, 3266],
  ];
  const mosaics = bench.pictures
    .slice(0, 3)
    .flatMap((_, first) =>
      sizes.map((size) => bench.large("mosaic", size, bench.pictures.slice(first))),
    );
  const lines = [];
  for (const preset of ["default", "untrained"]) {
    const measures = await bench.inPage("inTurns", mosaics, 1, preset);
    const [small, large] = sizes.map((_, index) => typical(measures[index].timings));
    const what = `growth of \`${preset}\`, 1.5 to 16 MP, Chromium, 1 thread`;
    const measured = `${shown(small)} to ${shown(large)}`;
    lines.push(
      /** @type {Line} */ ({
        what,
        measured,
        against: [large / small, 13, "×"],
        timings: measures[1].timings,
      }),
    );
  }
  return lines;
}

/** @type {Row} */
async function opening(bench) {
  const { browser, url } = await bench.web();
  /** @param {number} pause How long a new window has to itself. */
  async function typicalAfter(pause) {
    const times = [];
    while (times.length < bench.pictures.length) {
      // Each window has a profile of its own, and so an empty cache.
      const page = await browser.newPage();
      await setTimeout(pause);
      await page.goto(url, { waitUntil: "commit" });
      times.push(await page.evaluate(firstResult));
      await page.close();
    }
    return median(times);
  }
  const [open, starting] = [await typicalAfter(WINDOW_START_MS), await typicalAfter(0)];
  return [
    beside("opening the page to its first result", open, bench.peer("opencv")),
    beside("the same while the window is still starting", starting, bench.peer("opencv"), 7),
  ];
}

/** @returns {Promise<number>} */
function firstResult() {
  return new Promise((resolve) => {
    new PerformanceObserver((marks) => {
      for (const mark of marks.getEntriesByName("first-result")) resolve(mark.startTime);
    }).observe({ type: "mark", buffered: true });
  });
}

/** @type {Row} */
async function page(bench) {
  const lines = await measurePage({ ...(await bench.web()), pictures: bench.pictures });
  return lines.map(({ what, ms, targetMs }) => ({
    what,
    measured: "",
    against: [ms, targetMs, " ms"],
  }));
}

/** The page asks for a frame once it has shown the last, and the camera is faster than that. @type {Row} */
async function live(bench) {
  const { browser, url } = await bench.web();
  const page = await browser.newPage({ permissions: ["camera"], serviceWorkers: "block" });
  await page.goto(url);
  await page.evaluate(firstResult);
  await page.getByRole("button", { name: "Use the camera" }).click();
  const starts = await page.evaluate(frameStarts, LIVE_FRAMES);
  await page.close();
  const ms = median(starts.slice(1).map((start, index) => start - starts[index]));
  return [beside("a frame of a 640×480 camera on the page", ms, bench.peer("opencv"), 0.5)];
}

/**
 * When the page reads each of the camera's next frames.
 * @param {number} count
 * @returns {Promise<number[]>}
 */
function frameStarts(count) {
  const { prototype } = OffscreenCanvasRenderingContext2D;
  const [read, starts] = [prototype.getImageData, /** @type {number[]} */ ([])];
  return new Promise((resolve) => {
    prototype.getImageData = function (...box) {
      if (starts.push(performance.now()) === count) resolve(starts);
      return read.apply(this, box);
    };
  });
}

/** @type {Row} */
async function features(bench) {
  /** @type {Record<string, number>[][]} */
  const sizes = [
    await bench.inPage("features", bench.pictures),
    await bench.inPage("features", twelveMegapixels(bench, 3)),
  ];
  return Object.keys(sizes[0][0]).map((name) => {
    const [small, large] = sizes.map((all) => shown(median(all.map((times) => times[name]))));
    return { what: `package: ${name}`, measured: `${small}; at 12 MP ${large}` };
  });
}

/** @type {Row} */
async function matting(bench) {
  if (!existsSync(MATTES))
    return [{ what: "matting", measured: "not timed: it needs ../shared/mattes" }];
  const masks = readdirSync(MATTES).filter((name) => name.endsWith(".selection.png"));
  const pairs = masks.flatMap((mask) =>
    [mask.replace(".selection", ""), mask].map((name) => join(MATTES, name)),
  );
  const enlarged = pairs.slice(0, 6).map((path) => bench.large("enlarge", [4240, 2830], [path]));
  const [small, large] = [
    await bench.inPage("cutouts", pairs),
    await bench.inPage("cutouts", enlarged),
  ];
  /** @type {(times: Record<string, number>[], name: string) => number} */
  const typicalOf = (times, name) => median(times.map((each) => each[name]));
  const what = "alpha and colour of a cut-out, Chromium, 2 threads";
  return [
    beside(what, typicalOf(small.times, "view"), bench.peer("matting", pairs), 0.25, "pymatting"),
    {
      what: "a cut-out as PNG, 12 MP",
      measured: "",
      against: [typicalOf(large.times, "save"), 630, " ms"],
    },
    { what: "its wasm memory", measured: "", against: [large.memoryBytes / 1e6, 400, " MB"] },
  ];
}

/** @type {Row} */
async function batch(bench) {
  const [cmmh, folder] = [bench.program("cmmh"), join(SCRATCH, "batch")];
  emptyFolder(folder);
  /** @param {string[]} args */
  function time(...args) {
    const began = performance.now();
    run(cmmh, [...args, "--threads", "2"], { stdio: "pipe" });
    return performance.now() - began;
  }

  const out = ["--out", join(folder, "out")];
  const sources = Array.from(
    { length: BATCH },
    (_, i) => bench.pictures[i % bench.pictures.length],
  );
  const copies = sources.map((path, i) => join(folder, `${i}${extname(path)}`));
  sources.forEach((path, i) => copyFileSync(path, copies[i]));
  const each = {
    "`cmmh segment`": time("segment", ...copies, ...out),
    "`cmmh eval`": time("eval", ...copies, "--truth", out[1]),
    "the package": await bench.inPage("batch", sources),
  };
  return Object.entries(each).map(([name, ms]) =>
    beside(`${name}, each of ${BATCH} files`, ms / BATCH, bench.peer("opencv")),
  );
}

/** Decoding, scoring, editing and exports. It prints its own table. @type {Row} */
async function files(bench) {
  await bench.web();
  const pictures = [bench.pictures[0], ...twelveMegapixels(bench, 1)];
  const env = { ...process.env, PYTHON: bench.python };
  run(process.execPath, ["benches/files/run.js", ...pictures], { env });
  return [];
}

/** The command prints its own report. @type {Row} */
async function tuning(bench) {
  const what = `the package's search, each vector on ${bench.pictures.length} pictures`;
  const lines = [{ what, measured: shown(await bench.inPage("tuning", bench.pictures)) }];
  const bsds = join(dirname(bench.pictures[0]), "../..");
  if (!existsSync(join(bsds, "labels/train"))) {
    return [...lines, { what: "`cmmh tune`", measured: "not timed: it needs BSDS300's labels" }];
  }
  run(bench.python, [
    "benches/tuning/speed.py",
    bsds,
    "--programs",
    dirname(bench.program("cmmh")),
  ]);
  return lines;
}

/** In the order in which they run. */
export const ROWS = {
  "default-2": whole("default", "Chromium", 2, 0.3),
  "default-1": whole("default", "Chromium", 1, 0.38),
  "default-native-2": whole("default", "native", 2, 0.35),
  "default-native-1": whole("default", "native", 1),
  "paper-2": whole("paper", "Chromium", 2, 1),
  "paper-1": whole("paper", "Chromium", 1),
  "paper-native-2": whole("paper", "native", 2),
  "paper-native-1": whole("paper", "native", 1),
  "felzenszwalb-1": whole("felzenszwalb", "Chromium", 1, 0.33),
  "felzenszwalb-native-1": whole("felzenszwalb", "native", 1),
  "mean-shift": meanShift,
  opening,
  page,
  live,
  large,
  scaling,
  growth,
  aborting,
  features,
  matting,
  files,
  batch,
  tuning,
};
