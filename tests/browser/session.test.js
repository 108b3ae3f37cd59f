import assert from "node:assert/strict";
import { test } from "node:test";

import { openPackage } from "../support/browser.js";

test("a session recomputes only what an option affects, and agrees with `segment`", async (t) => {
  const page = await openPackage(t);
  const { stages, digests } = await page.evaluate(async () => {
    const segmenter = await cmmh.createSegmenter();
    const picture = scenes.discs(240, 160);
    const session = await segmenter.open(picture);
    const options = { preset: "paper", lambda: 0.1 };
    const stagesOf = async (options) => {
      const stages = [];
      await session.segment({ ...options, onProgress: ({ stage }) => stages.push(stage) });
      return stages.join(" ");
    };
    await session.segment({ preset: "paper" });
    const stages = [await stagesOf(options), await stagesOf(options)];
    const results = [await session.segment(options), await segmenter.segment(picture, options)];
    return { stages, digests: await Promise.all(results.map(scenes.digest)) };
  });
  assert.deepEqual(stages, ["fusion merging labels", ""]);
  assert.equal(digests[0], digests[1]);
});

test("segments have their area, box, colour and neighbours", async (t) => {
  const page = await openPackage(t);
  const segments = await page.evaluate(async () =>
    (await (await cmmh.createSegmenter()).open(scenes.bands())).segments(),
  );
  const box = { x: 40, y: 0, width: 40, height: 60 };
  const middle = { label: 2, area: 2400, box, colour: [40, 180, 60], neighbours: [1, 3] };
  assert.deepEqual([segments.length, segments[1]], [3, middle]);
});

test("the intermediate results add up to the result", async (t) => {
  const page = await openPackage(t);
  const facts = await page.evaluate(async () => {
    const session = await (await cmmh.createSegmenter()).open(scenes.discs(240, 160));
    const options = { preset: "paper", median: false, detail: 0.6 };
    const [volume, costs, fusion, merging, result] = await Promise.all(
      ["volume", "costs", "fusion", "merging", "segment"].map((stage) => session[stage](options)),
    );
    const weighted = (layer, atom) =>
      costs.terms.reduce((sum, term) => sum + term.weights[layer] * term.penalty[layer][atom], 0);
    const cheapest = (table, atom) => Math.min(...table.map((values) => values[atom]));
    const { test } = await session.replay(0, 50_000, options);
    return {
      layers: volume.layers.length === 30,
      areas: volume.areas.reduce((sum, area) => sum + area) === 240 * 160,
      sums: costs.combined.every((values, layer) =>
        values.every((v, atom) => Math.abs(weighted(layer, atom) + costs.tilts[layer] - v) < 1e-5),
      ),
      winners: fusion.chosen.every(
        (layer, atom) => fusion.beliefs[layer][atom] === cheapest(fusion.beliefs, atom),
      ),
      merging:
        String((await session.mergingOf(fusion.chosen, options)).merged.segments) ===
        String(merging.merged.segments),
      fitted:
        (await scenes.digest(await session.fit(merging.merged.segments, options))) ===
        (await scenes.digest(result)),
      mergeTest: test.merges === test.sides.every(({ threshold }) => test.weight <= threshold),
    };
  });
  for (const [fact, holds] of Object.entries(facts)) assert.ok(holds, fact);
});

test("a supplied contour map is used, and computed from again only when it changes", async (t) => {
  const page = await openPackage(t);
  const outcomes = await page.evaluate(async () => {
    const session = await (await cmmh.createSegmenter()).open(scenes.bands());
    const outcomes = [];
    for (const column of [20, 20, 21]) {
      const values = new Float32Array(120 * 60).map((_, i) => i % 120 === column);
      let computed = false;
      const { strength } = await session.contours({
        contours: { width: 120, height: 60, values },
        onProgress: () => (computed = true),
      });
      outcomes.push([strength.indexOf(1), computed]);
    }
    return outcomes;
  });
  assert.deepEqual(outcomes, [
    [20, true],
    [20, false],
    [21, true],
  ]);
});

test("a closed session finishes the calls that were waiting, and refuses more", async (t) => {
  const page = await openPackage(t);
  const outcome = await page.evaluate(async () => {
    const session = await (await cmmh.createSegmenter()).open(scenes.bands());
    const waiting = session.segment();
    session.close();
    return [(await waiting).count, (await scenes.failure(session.segment())).code];
  });
  assert.deepEqual(outcome, [3, "closed"]);
});

test("the painters show mean colours, borders and scales, and leave holes clear", async (t) => {
  const page = await openPackage(t);
  const painted = await page.evaluate(async () => {
    const picture = scenes.bands();
    picture.data[3] = 0;
    const volume = await (await (await cmmh.createSegmenter()).open(picture)).volume();
    const regions = cmmh.regionsOf(volume, volume.layers[0]);
    const at = ({ data }, ...xs) => xs.map((x) => [...data.subarray(4 * x, 4 * x + 4)].join());
    const row = (...labels) => ({ width: labels.length, height: 1, count: 3, labels });
    const stable = (regions) => cmmh.paintRegions(regions, cmmh.stableColours(regions));
    return {
      means: at(cmmh.paintRegions(regions, volume.layers[0].colours), 0, 60),
      outlines: at(cmmh.paintOutlines(row(1, 1, 2), [9, 9, 9]), 0, 1, 2),
      scale: at(cmmh.paintScale({ width: 2, height: 1 }, [-5, 9], [0, 1]), 0, 1),
      before: at(stable(row(1, 2, 3, 3, 3)), 0, 1, 4),
      after: at(stable(row(1, 1, 2, 2, 2)), 0, 1, 4),
    };
  });
  assert.deepEqual(painted.means, ["0,0,0,0", "40,180,60,255"]);
  assert.deepEqual(painted.outlines, ["0,0,0,0", "9,9,9,255", "0,0,0,0"]);
  assert.deepEqual(painted.scale, ["68,1,84,255", "253,231,37,255"]);
  assert.equal(new Set(painted.before).size, 3);
  assert.equal(painted.after[2], painted.before[2], "a segment keeps its colour under a new label");
  assert.ok(painted.before.slice(0, 2).includes(painted.after[0]));
});
