// The wasm builds give the golden label maps, and each segmenter has a model of its own.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openPackage, root } from "../support/browser.js";

const SAMPLES = ["coffee.png", "coins.png", "rocket.jpg"];

for (const threads of [1, 2]) {
  test(`on ${threads} thread(s), every preset gives its golden label maps`, async (t) => {
    const page = await openPackage(t, {
      folders: { "/golden/": join(root, "tests/fixtures/golden") },
    });
    const found = await page.evaluate(
      async ([threads, samples]) => {
        const segmenter = await cmmh.createSegmenter({ threads });
        const [made, golden] = [{}, {}];
        for (const preset of Object.keys(cmmh.presets)) {
          for (const name of samples) {
            const path = `/golden/${preset}/${name.split(".")[0]}.labels.png`;
            const file = await (await fetch(path)).blob();
            golden[path] = await scenes.digest(await cmmh.readLabels(segmenter, file));
            made[path] = await scenes.digest(
              await segmenter.segment(`/samples/${name}`, { preset }),
            );
          }
        }
        return { made, golden, threads: segmenter.threads };
      },
      [threads, SAMPLES],
    );
    assert.equal(found.threads, threads);
    assert.deepEqual(found.made, found.golden);
  });
}

test("two models serve one page, and a file that is not a model is named", async (t) => {
  const weights = readFileSync(join(root, "pkg/weights.safetensors"), "latin1");
  const files = {
    // The header says what the network subtracts from each channel.
    "/other": weights.replace(/(\\"mean\\": ?\[)\d+/, (_, start) => start.padEnd(_.length - 1) + 1),
    "/later": weights.replace(/(\\"version\\": ?)2/, "$19"),
    "/garbage": "not a model",
  };
  const intercept = ({ url }, response) => files[url] && response.end(files[url], "latin1");
  const page = await openPackage(t, { intercept });
  const [first, other, again, later, garbage] = await page.evaluate(async () => {
    const withWeights = (weights) => cmmh.createSegmenter({ threads: 1, urls: { weights } });
    const [usual, ...others] = await Promise.all(
      [undefined, "/other", "/later", "/garbage"].map(withWeights),
    );
    const run = (segmenter) =>
      segmenter
        .segment("/samples/coffee.png")
        .then(scenes.digest, ({ code, message }) => `${code}: ${message}`);
    return Promise.all([usual, others[0], usual, others[1], others[2]].map(run));
  });
  assert.match(other, /segments/);
  assert.notEqual(other, first);
  assert.equal(again, first);
  assert.match(later, /^weights: .*version is 9/);
  assert.match(garbage, /^weights: /);
});
