/* global segmenter, examples, tune */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { openPackage } from "../support/browser.js";

const VERSION_1 = readFileSync(new URL("../fixtures/parameters-v1.json", import.meta.url), "utf8");

/** A page with a `segmenter`, three `examples`, and `tune(settings)`. */
async function open(t, options) {
  const page = await openPackage(t, options);
  await page.evaluate(async () => {
    const segmenter = (globalThis.segmenter = await cmmh.createSegmenter({ threads: 2 }));
    const example = async (seed) => {
      const scene = await cmmh.generateScene(segmenter, "cells", seed);
      return cmmh.createExample(segmenter, scene, { workingPixels: 12_000 });
    };
    globalThis.examples = await Promise.all([1, 2, 3].map(example));
    globalThis.tune = (settings) =>
      cmmh.createTuning(segmenter, examples, { start: { preset: "felzenszwalb" }, ...settings });
  });
  return page;
}

test("a search ends the same on one thread, and on two with a stop in each generation", async (t) => {
  const plain = await open(t, { isolated: false });
  const steady = await plain.evaluate(async () => {
    const tuning = await tune({ generations: 4 });
    const best = await tuning.run();
    const { zickler } = await examples[2].truth.score(await examples[2].segment(best));
    return { history: tuning.history, held: tuning.heldBack, fitness: 1 - zickler };
  });
  assert.deepEqual(steady.held, [false, false, true]);
  assert.equal(steady.history.length, 5);
  assert.equal(steady.history[4].heldBack, steady.fitness);
  assert.ok(steady.history[4].training > steady.history[4].baselineTraining);

  const threaded = await open(t);
  const halting = await threaded.evaluate(async () => {
    const tuning = await tune({ generations: 4 });
    const codes = new Set();
    while (!tuning.finished) {
      const stopper = new AbortController();
      const onGeneration = () => setTimeout(() => stopper.abort());
      await tuning.run({ signal: stopper.signal, onGeneration }).catch((e) => codes.add(e.code));
    }
    return { history: tuning.history, codes: [...codes], threads: segmenter.threads };
  });
  assert.deepEqual(halting, { history: steady.history, codes: ["cancelled"], threads: 2 });
});

test("a parameter file gives options that segment takes, and is written back", async (t) => {
  const page = await open(t);
  const { read, again } = await page.evaluate(async (text) => {
    const read = await cmmh.readParameters(segmenter, text);
    await examples[0].segment(read);
    const file = await cmmh.writeParameters(segmenter, read);
    return { read, again: await cmmh.readParameters(segmenter, file) };
  }, VERSION_1);
  assert.deepEqual(read, { preset: "felzenszwalb", sigma: 1.15, k: 940, minSize: 104 });
  assert.deepEqual(again, read);
});

test("a bad key or value is named, in a parameter file and in a search's settings", async (t) => {
  const page = await open(t);
  const { errors, restarts } = await page.evaluate(async (text) => {
    const settled = await Promise.allSettled([
      cmmh.readParameters(segmenter, text.replace("sigma", "sigam")),
      cmmh.readParameters(segmenter, text.replace("940", "-940")),
      tune({ generatoins: 3 }),
      tune({ population: NaN }),
      tune({ vary: ["lambda"] }),
    ]);
    const errors = settled.map(({ reason }) => [reason.code, reason.message.match(/`(\w+)`/)[1]]);
    return { errors, restarts: (await segmenter.stats()).restarts };
  }, VERSION_1);
  const named = ["sigam", "k", "generatoins", "population", "lambda"];
  assert.deepEqual(
    errors,
    named.map((name) => ["bad-option", name]),
  );
  assert.equal(restarts, 0);
});
