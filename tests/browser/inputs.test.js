// Real files as users bring them, through the package and through the command line. They are not
// part of the project, so these tests run only where ../shared/inputs is. The crate's own tests
// build a small file of each kind.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { PNG } from "pngjs";

import { openPackage, root } from "../support/browser.js";

const inputs = join(root, "../shared/inputs");
const command = join(root, "target/debug/cmmh");

/** The share of pairs of pixels on which two results agree. */
function randIndex(a, b) {
  const pairs = (keyOf) => {
    const sizes = new Map();
    a.labels.forEach((_, i) => sizes.set(keyOf(i), (sizes.get(keyOf(i)) ?? 0) + 1));
    return [...sizes.values()].reduce((sum, size) => sum + size * size, 0);
  };
  const both = pairs((i) => a.labels[i] * 65536 + b.labels[i]);
  return (
    1 - (pairs((i) => a.labels[i]) + pairs((i) => b.labels[i]) - 2 * both) / a.labels.length ** 2
  );
}

function assertAlike(a, b) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  assert.ok(randIndex(a, b) > 0.95, `Rand index ${randIndex(a, b)}`);
}

function resultOf(png) {
  const { width, height, data } = PNG.sync.read(png, { skipRescale: true });
  const labels = new Uint16Array(width * height).map((_, i) => data[4 * i]);
  return { width, height, labels, count: labels.reduce((a, b) => Math.max(a, b)) };
}

const ROWS = {
  async "every orientation comes out upright"(segment) {
    const upright = await segment("exif-1.jpg");
    assert.deepEqual([upright.width, upright.height], [1800, 1200]);
    for (const turned of [3, 6, 8]) assertAlike(await segment(`exif-${turned}.jpg`), upright);
  },
  async "CMYK gives the segments of the RGB picture"(segment) {
    assertAlike(await segment("cmyk.jpg"), await segment("../samples/coffee.png"));
  },
  async "12 bits in 16 give the segments of 8"(segment) {
    assertAlike(await segment("gray12-in-16.png"), await segment("gray8.png"));
  },
  async "every depth and format opens, whatever its name"(segment) {
    const suite = fs.readdirSync(join(inputs, "pngsuite")).map((name) => `pngsuite/${name}`);
    const others = ["progressive.jpg", "rgb16.tiff", "animated.webp", "jpeg-named.PNG"];
    for (const name of [...suite, ...others]) assert.ok((await segment(name)).count > 0, name);
  },
  async "transparent pixels get label 0 and have no say"(segment) {
    const { labels } = await segment("cutout-black.png");
    const { data } = PNG.sync.read(fs.readFileSync(join(inputs, "cutout-black.png")));
    assert.ok(labels.every((label, i) => (label === 0) === (data[4 * i + 3] === 0)));
    assert.deepEqual((await segment("cutout-junk.png")).labels, labels);
    assert.ok((await segment("alpha.webp")).labels.includes(0));
  },
  async "flat and tiny pictures give the obvious segments"(segment) {
    const { labels } = await segment("three-bands.png");
    assert.ok(labels.every((label, i) => label === 1 + Math.floor((i % 360) / 120)));
    for (const name of ["flat.png", "one-pixel.png"]) assert.equal((await segment(name)).count, 1);
    const row = await segment("one-row.png");
    assert.deepEqual([row.width, row.height], [451, 1]);
  },
  async "large photographs get full-size maps of object-sized segments"(segment) {
    for (const [name, size] of [
      ["large-4mp.jpg", [2500, 1786]],
      ["phone-24mp.jpg", [5712, 4284]],
    ]) {
      const { width, height, count } = await segment(name);
      assert.deepEqual([width, height], size);
      assert.ok(count > 1 && count < 200, `${name} has ${count} segments`);
    }
  },
  async "at the full working size, roofs and vehicles are segments of their own"(segment) {
    const { labels } = await segment("aerial.png", 1024 * 1024);
    const things = {
      hall: [817, 340, 14_000],
      shed: [670, 330, 5000],
      trailer: [485, 242, 5000],
      lorry: [640, 84, 6000],
    };
    for (const [name, [x, y, largest]] of Object.entries(things)) {
      const area = labels.filter((label) => label === labels[1024 * y + x]).length;
      assert.ok(area > largest / 8 && area < largest, `the ${name} has ${area} pixels`);
    }
  },
  async "dim, offset and hot-pixel pictures show their nine cells"(segment) {
    const names = fs.readdirSync(join(inputs, "scientific"));
    for (const name of names.filter((name) => name !== "cells8-d10.png")) {
      assert.equal((await segment(`scientific/${name}`)).count, 10, name);
    }
  },
  async "TIFFs open, or are refused with their kind and a remedy"(segment) {
    for (const name of fs.readdirSync(join(inputs, "tiff"))) {
      const { count, message } = await segment(`tiff/${name}`).catch((error) => error);
      if (count || !/^(two-channel|4band|zstd|raw)\./.test(name)) assert.ok(count > 0, name);
      else assert.match(message, /(compress|raw|channel).*(save|export)/is);
    }
  },
  async "a sticker on a clear canvas is segmented at its own size"(segment) {
    const { count } = await segment("sticker-on-clear-canvas.png");
    // Its visible part, cropped and saved alone, gives 30.
    assert.ok(count >= 25 && count <= 35, `${count} segments`);
  },
  async "a JPEG opens if all its pixels are there"(segment) {
    assert.ok((await segment("no-end-marker.jpg")).count > 1);
    await assert.rejects(segment("half-then-end-marker.jpg"), /cut short/);
  },
  async "a bad file is an error that names the cause"(segment) {
    await assert.rejects(segment("cut-short.png"), /cut short/);
    await assert.rejects(segment("saved-error-page.jpg"), /web page/);
    assert.equal((await segment("flat.png")).count, 1);
  },
};

async function checkRows(t, segment) {
  for (const [claim, check] of Object.entries(ROWS)) await t.test(claim, () => check(segment));
}

test("through the package", { skip: !fs.existsSync(inputs) }, async (t) => {
  const page = await openPackage(t, { folders: { "/shared/": join(inputs, "..") } });
  await page.evaluate(async () => (globalThis.segmenter = await cmmh.createSegmenter()));
  await checkRows(t, async (name, workingPixels) => {
    const png = await page.evaluate(
      async ([url, options]) => {
        const session = await globalThis.segmenter.open(url);
        const file = await cmmh.exportResult(session, "labels", options);
        session.close();
        return new Uint8Array(await file.arrayBuffer()).toBase64();
      },
      [`/shared/inputs/${name}`, workingPixels && { workingPixels }],
    );
    return resultOf(Buffer.from(png, "base64"));
  });
});

test(
  "through the command line",
  { skip: ![inputs, command].every((p) => fs.existsSync(p)) },
  async (t) => {
    await checkRows(t, async (name, workingPixels) => {
      const out = fs.mkdtempSync(join(tmpdir(), "cmmh-inputs-"));
      t.after(() => fs.rmSync(out, { recursive: true }));
      const flags = workingPixels ? [`--working-pixels=${workingPixels}`] : [];
      const run = spawnSync(command, ["segment", join(inputs, name), "--out", out, ...flags]);
      if (run.status !== 0) throw new Error(String(run.stderr));
      return resultOf(fs.readFileSync(join(out, fs.readdirSync(out)[0])));
    });
  },
);

test(
  "flat pictures have no NaN in any cost or weight",
  { skip: !fs.existsSync(inputs) },
  async (t) => {
    const page = await openPackage(t, { folders: { "/inputs/": inputs } });
    const numbers = await page.evaluate(async () => {
      const segmenter = await cmmh.createSegmenter();
      const all = (value) =>
        typeof value === "object" ? Object.values(value ?? {}).flatMap(all) : [value];
      const found = [];
      for (const name of ["flat.png", "one-pixel.png", "one-row.png"]) {
        const session = await segmenter.open(`/inputs/${name}`);
        for (const preset of ["default", "paper", "untrained"]) {
          found.push(await session.costs({ preset }), await session.fusion({ preset }));
        }
      }
      const numbers = all(found).filter((value) => typeof value === "number");
      return { count: numbers.length, bad: numbers.filter((number) => !Number.isFinite(number)) };
    });
    assert.ok(numbers.count > 0);
    assert.deepEqual(numbers.bad, []);
  },
);

test(
  "the package reads these as their makers meant",
  { skip: !fs.existsSync(inputs) },
  async (t) => {
    const page = await openPackage(t, { folders: { "/inputs/": inputs } });
    const found = await page.evaluate(async () => {
      const segmenter = await cmmh.createSegmenter();
      const open = (name) => segmenter.open(`/inputs/${name}`);
      const shown = Object.assign(new Image(), { src: "/inputs/two-exif-segments.jpg" });
      const [turned] = await Promise.all([open("two-exif-segments.jpg"), shown.decode()]);
      const outlined = await cmmh.exportResult(await open("dpi300.jpg"), "outlines");
      const png = new Uint8Array(await outlined.arrayBuffer());
      const density = new TextDecoder("latin1").decode(png).indexOf("pHYs") + 4;
      const { data } = await (await open("tiff/rgba12.tif")).pixels();
      return {
        isUpright: turned.width === shown.naturalWidth && turned.height === shown.naturalHeight,
        dpi: Math.round(0.0254 * new DataView(png.buffer).getUint32(density)),
        isOpaque: data.every((value, i) => i % 4 < 3 || value === 255),
        notes: (await open("tiff/stack.tif")).notes.join(),
      };
    });
    const { notes, ...rest } = found;
    assert.deepEqual(rest, { isUpright: true, dpi: 300, isOpaque: true });
    assert.match(notes, /3 pages/);
  },
);

test(
  "void labels and a second picture's labels count in no score",
  { skip: !fs.existsSync(inputs) },
  async (t) => {
    const page = await openPackage(t, { folders: { "/scoring/": join(inputs, "scoring") } });
    const found = await page.evaluate(async () => {
      const segmenter = await cmmh.createSegmenter();
      const file = async (path) =>
        new File([await (await fetch(`/scoring/${path}`)).blob()], path.split("/").at(-1));
      const truth = await cmmh.createTruth(segmenter, await file("voc/truth/disc.png"), {
        ignore: 255,
      });
      const cups = ["cup.png", "cup_2.png"];
      const pictures = await Promise.all(cups.map((name) => file(`stem/img/${name}`)));
      return {
        cov: (await truth.score(await file("voc/perfect/disc.png"))).cov,
        together: await cmmh.pairLabels(segmenter, cups, cups),
        alone: await cmmh.pairLabels(segmenter, ["cup.png"], cups),
        takenForLabels: (await cmmh.findLabels(segmenter, pictures)).filter(Boolean).length,
      };
    });
    assert.deepEqual(found, { cov: 1, together: [0, 1], alone: [0, -1], takenForLabels: 0 });
  },
);
