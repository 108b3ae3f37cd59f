/* global segmenter, bands */

import assert from "node:assert/strict";
import { test } from "node:test";

import { openPackage } from "../support/browser.js";

/** A page with a `segmenter`, and `bands(cut)`: 60×4 labels that change at column `cut`. */
async function open(t) {
  const page = await openPackage(t);
  await page.evaluate(async () => {
    globalThis.segmenter = await cmmh.createSegmenter();
    globalThis.bands = (cut) => {
      const labels = Uint32Array.from({ length: 240 }, (_, i) => (i % 60 < cut ? 1 : 2));
      return { width: 60, height: 4, count: 2, labels };
    };
  });
  return page;
}

test("a .seg file scores a label map, and its error maps mark both borders", async (t) => {
  const page = await open(t);
  const found = await page.evaluate(async () => {
    const runs = [0, 1, 2, 3].map((y) => `0 ${y} 0 19\n1 ${y} 20 59\n`);
    const file = new Blob(["width 60\nheight 4\ndata\n", ...runs]);
    const truth = await cmmh.createTruth(segmenter, file);
    const { over, under } = await truth.errorMaps(bands(40));
    const marked = (map) => [...map.slice(0, 60).keys()].filter((x) => map[x] === 255);
    return {
      facts: [truth.width, truth.height, truth.count],
      read: [...(await cmmh.readLabels(segmenter, file)).labels.slice(19, 21)],
      human: [...(await truth.human(0)).labels.slice(19, 21)],
      same: await truth.score(bands(20)),
      shifted: (await truth.score(bands(25))).bde,
      marks: [marked(over), marked(under)],
    };
  });
  assert.deepEqual(found, {
    facts: [60, 4, 1],
    read: [1, 2],
    human: [1, 2],
    same: { pri: 1, voi: 0, cov: 1, bde: 0, zickler: 0, over: 0, under: 0, f1: 1 },
    shifted: 4.5,
    marks: [
      [39, 40],
      [19, 20],
    ],
  });
});

test("a session's result and hypotheses score as their label maps do", async (t) => {
  const page = await open(t);
  const { direct, copied, layers } = await page.evaluate(async () => {
    const { picture, labels } = await cmmh.generateScene(segmenter, "fields", 1);
    const truth = await cmmh.createTruth(segmenter, labels);
    const session = await segmenter.open(picture);
    const options = { preset: "untrained", hypotheses: 4 };
    const each = await truth.scoreHypotheses(session, options);
    return {
      layers: each.length,
      direct: [await truth.scoreResult(session, options), each[3]],
      copied: [
        await truth.score(await session.segment(options)),
        await truth.score(await session.hypothesis(3, options)),
      ],
    };
  });
  assert.equal(layers, 4);
  assert.deepEqual(direct, copied);
});

test("bad labels reject with their cause, and no worker is replaced", async (t) => {
  const page = await open(t);
  const { errors, restarts } = await page.evaluate(async () => {
    const truth = await cmmh.createTruth(segmenter, [bands(20), bands(30)]);
    const calls = [
      cmmh.createTruth(segmenter, new Blob(["<html>"])),
      cmmh.createTruth(segmenter, []),
      cmmh.createTruth(segmenter, null),
      truth.score({ ...bands(1), width: 120, height: 2 }),
      truth.human(2),
      truth.scoreResult(undefined),
    ];
    const settled = await Promise.allSettled(calls);
    const errors = settled.map(({ reason }) => `${reason.code}: ${reason.message}`);
    return { errors, restarts: (await segmenter.stats()).restarts };
  });
  const expected = [
    /^unsupported-format: labels must be a PNG/,
    /^bad-input: .*at least one/,
    /^bad-input: labels must be a Blob/,
    /^bad-input: the labels are 120×2, not 60×4/,
    /^bad-input: .*no human segmentation 2/,
    /^bad-input: the session must be one that this package made/,
  ];
  expected.forEach((pattern, i) => assert.match(errors[i], pattern));
  assert.equal(restarts, 0);
});
