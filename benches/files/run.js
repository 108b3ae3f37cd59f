// Times decoding, scoring, editing and each export through the crate, the package in Chromium and
// in Node, and the command line, beside Python's libraries. Build the package first.
// PYTHON names the interpreter.
//
//   node benches/files/run.js PICTURE...

import { mkdtempSync, openAsBlob, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, parse, resolve } from "node:path";

import { launchChromium } from "../../scripts/chromium.js";
import { serve } from "../../scripts/serve.js";
import { root, run } from "../../scripts/shell.js";
import { timeFiles } from "./page.js";

/** @typedef {Record<string, number>} Times Milliseconds, by job. */

const FORMATS = ["labels", "npy", "mean", "outlines", "svg", "geojson", "coco", "csv"];

/** The command's arguments for each job. */
const JOBS = {
  ...Object.fromEntries(FORMATS.map((format) => [format, [`--format=${format}`]])),
  mask: ["--format=mask", "--select=300,300"],
  cutout: ["--format=cutout", "--select=300,300"],
  object: ["--format=mask", "--object=300,200"],
};

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {Times}
 */
function timesFrom(program, args) {
  return JSON.parse(run(program, args, { stdio: ["ignore", "pipe", "inherit"] }));
}

/**
 * The whole command for each format: starting, decoding, segmenting, encoding and writing. Then
 * the whole of `cmmh eval`.
 * @param {string} picture
 * @param {string} out
 * @returns {Times}
 */
function timeCommand(picture, out) {
  const times = Object.entries(JOBS).map(([job, options]) => {
    const args = ["segment", picture, "--out", out, ...options];
    const start = performance.now();
    run(join(root, "target/release/cmmh"), args, { stdio: "ignore" });
    return [job, performance.now() - start];
  });
  const start = performance.now();
  run(join(root, "target/release/cmmh"), ["eval", picture, "--truth", out], { stdio: "ignore" });
  return { ...Object.fromEntries(times), score: performance.now() - start };
}

/**
 * @param {string} picture
 * @returns {Promise<Times>}
 */
async function timePackage(picture) {
  const server = await serve({
    "/": join(root, "tests/support"),
    "/pkg/": join(root, "pkg"),
    "/bench/": join(root, "benches/files"),
    "/pictures/": dirname(picture),
  });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}blank.html`);
    const url = JSON.stringify(`/pictures/${encodeURIComponent(basename(picture))}`);
    const timeAll = () =>
      page.evaluate(`(async () => {
        const { timeBrowser, timeFiles } = await import("/bench/page.js");
        const [cmmh, file] = [await import("/pkg/index.js"), await (await fetch(${url})).blob()];
        return { ...(await timeFiles(cmmh, file)), ...(await timeBrowser(file)) };
      })()`);
    // The first round is for the browser to start, and to optimise the wasm.
    await timeAll();
    return await timeAll();
  } finally {
    await browser.close();
    await server.close();
  }
}

/** @param {number | undefined} ms */
function rounded(ms) {
  return ms === undefined ? "" : Number(ms.toPrecision(2));
}

run("cargo", ["build", "--release", "--bin=cmmh", "--example=bench-files"]);
for (const picture of process.argv.slice(2).map((path) => resolve(path))) {
  const out = mkdtempSync(join(tmpdir(), "cmmh-bench-"));
  const command = timeCommand(picture, out);
  const peerArgs = ["benches/files/peers.py", picture, join(out, parse(picture).name)];
  const peer = timesFrom(process.env.PYTHON ?? "python3", peerArgs);
  rmSync(out, { recursive: true });
  const crate = timesFrom(join(root, "target/release/examples/bench-files"), [picture]);
  const node = await timeFiles(await import("cmmh"), await openAsBlob(picture));
  const rows = Object.entries(await timePackage(picture)).map(([job, ms]) => [
    job,
    {
      crate: rounded(crate[job]),
      package: rounded(ms),
      Node: rounded(node[job]),
      "whole command": rounded(command[job]),
      peer: rounded(peer[job]),
      "crate / peer": rounded(crate[job] && peer[job] && crate[job] / peer[job]),
    },
  ]);
  console.log(`${basename(picture)}, in milliseconds`);
  console.table(Object.fromEntries(rows));
}
