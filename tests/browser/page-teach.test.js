import assert from "node:assert/strict";
import { test } from "node:test";

import { openPackage } from "../support/browser.js";
import {
  button,
  choose,
  numberIn,
  openFiles,
  openPage,
  pngOf,
  press,
  samplePath,
  settled,
  slide,
} from "../support/page.js";

const LAYER = 9;
const PROBE = [210, 160];

/** Each step's numbers, from the package alone. It runs in a page. */
async function numbersFromApi([url, layer, [px, py]]) {
  const session = await (await cmmh.createSegmenter()).open(url);
  const paper = { preset: "paper" };
  const colours = await session.colours(paper);
  const volume = await session.volume(paper);
  const costs = await session.costs(paper);
  const fusion = await session.fusion(paper);
  const merging = await session.merging(paper);
  const { edgeCount } = await session.replay(layer, 0, paper);
  // Half of the slider is three quarters of the edges.
  const { test, kappa } = await session.replay(layer, Math.round(0.75 * edgeCount), paper);

  const x = Math.floor(((px + 0.5) * volume.width) / session.width);
  const pixel = Math.floor(((py + 0.5) * volume.height) / session.height) * volume.width + x;
  const atom = volume.atoms[pixel];
  const [edge, stability] = costs.terms;
  const { parameter, count, means, segments } = volume.layers[layer];
  const weights = { edgeWeight: edge.weights[layer], stabilityWeight: stability.weights[layer] };
  const literal = await session.costs({ ...paper, literal: true });
  return {
    steps: [
      {
        before0: colours.before[0][pixel],
        after0: colours.after[0][pixel],
        after2: colours.after[2][pixel],
      },
      {
        kappa,
        weight: test.weight,
        size1: test.sides[0].size,
        threshold2: test.sides[1].threshold,
      },
      { kappa: parameter, segments: count },
      { cost: edge.raw[layer][atom], penalty: edge.penalty[layer][atom] },
      {
        meanL: means[3 * segments[atom]],
      },
      {
        ...weights,
        edgePenalty: edge.penalty[layer][atom],
        edgeEntropy: edge.entropies[layer],
        stabilityEntropy: stability.entropies[layer],
      },
      { firstEnergy: fusion.sweeps[0].energy, energy: fusion.sweeps[fusion.best].energy },
      { chosen: merging.chosen.count, joined: merging.joined.count, merged: merging.merged.count },
    ],
    literal: {
      edgeEntropy: literal.terms[0].entropies[layer],
      edgeWeight: literal.terms[0].weights[layer],
    },
    segmentsByDefault: (await session.merging()).merged.count,
  };
}

/** The numbers in the equation, as text. */
async function shownNumbers(page) {
  const pairs = await page
    .locator("[data-live]")
    .evaluateAll((all) =>
      all.map((number) => [
        number.dataset.live,
        number.textContent.replaceAll(",", "").replace("−", "-"),
      ]),
    );
  return Object.fromEntries(pairs);
}

/** These add up as printed, so they carry the rounding of their terms. */
const SLACK = {
  weight: 0.03,
  threshold2: 0.55,
  penalty: 0.001,
  edgeWeight: 0.002,
  stabilityWeight: 0.002,
};

/** Each number must be the API's, rounded to as many places as it is shown with. */
async function assertShows(page, wanted) {
  const shown = await shownNumbers(page);
  for (const [name, value] of Object.entries(wanted)) {
    const places = shown[name]?.split(".")[1]?.length ?? 0;
    assert.ok(
      Math.abs(shown[name] - value) <= 0.5001 * 10 ** -places + (SLACK[name] ?? 0),
      `${name}: ${shown[name]} for ${value}`,
    );
  }
}

for (const [file, isOwn] of [
  ["coffee.png", false],
  ["chelsea.png", true],
]) {
  test(`the paper's eight steps show the API's numbers for ${isOwn ? "a user's" : "the sample"} ${file}`, async (t) => {
    const api = await (
      await openPackage(t)
    ).evaluate(numbersFromApi, [`/samples/${file}`, LAYER, PROBE]);
    const page = await openPage(t, { at: "#mode=teach" });
    if (isOwn) await openFiles(page, [samplePath(file)]);
    const picture = isOwn ? /picture=[^&]+/.exec(page.url()) : "sample=coffee";

    for (const [index, wanted] of api.steps.entries()) {
      const step = index + 1;
      const hash = `#mode=teach&${picture}&step=${step}&layer=${LAYER + 1}&probe=${PROBE}`;
      await page.evaluate((hash) => (location.hash = hash), hash);
      await page.locator("[aria-current=step]", { hasText: String(step) }).waitFor();
      await settled(page);
      if (step === 2) await slide(page, "Edge", 100);
      await assertShows(page, wanted);
      assert.equal(await page.locator(".try").count(), 1);
      if (step === 4) {
        const { borderOnly, contourOnly, contour } = await shownNumbers(page);
        await assertShows(page, { cost: (Number(borderOnly) + Number(contourOnly)) / contour });
      }
      if (step === 6) {
        const shown = await shownNumbers(page);
        const product = (name) => shown[`${name}Weight`] * shown[`${name}Penalty`];
        await assertShows(page, { sum: product("edge") + product("stability") });
        await page.getByLabel("Take it literally").check();
        await settled(page);
        await assertShows(page, api.literal);
      }
    }
    await choose(page, `Default · ${api.segmentsByDefault}`);
    assert.ok(
      await page.getByRole("slider", { name: "Divider between paper and default" }).isVisible(),
    );
    assert.deepEqual(page.errors, []);
  });
}

test("the equation's numbers follow the probe, on screen and for a screen reader", async (t) => {
  const page = await openPage(t, { at: "#mode=teach&step=5" });
  const means = new Set();
  for (const position of [
    { x: 100, y: 40 },
    { x: 400, y: 200 },
  ]) {
    await page.getByRole("application").hover({ position });
    await settled(page);
    const { meanL: mean } = await shownNumbers(page);
    await page.locator(".equation math", { hasText: `2⋅${mean}−` }).waitFor({ state: "attached" });
    means.add(mean);
  }
  assert.equal(means.size, 2);
});

test("the run plays to its end, and steps one edge at a time", async (t) => {
  const page = await openPage(t, { at: "#mode=teach&step=2" });
  const edge = async () =>
    numberIn(await page.getByRole("slider", { name: "Edge" }).getAttribute("aria-valuetext"));
  await slide(page, "Edge", 0);
  await press(page, "Next edge");
  assert.equal(await edge(), 2);

  await slide(page, "Edge", 190);
  await button(page, "Play").click();
  await page.locator(".caption", { hasText: "finished" }).waitFor();
});

test("a larger λ leaves fewer pieces, from fewer hypotheses", async (t) => {
  const page = await openPage(t, { at: "#mode=teach&sample=coffee&step=7" });
  const counts = async () =>
    (await page.locator(".caption .hint").innerText()).split("from").map(numberIn);
  const before = await counts();
  await slide(page, "Smoothness", 80);
  const after = await counts();
  assert.ok(after[0] < before[0] && after[1] < before[1], `${before} to ${after}`);
  await page.waitForURL(/walk\.lambda=0\.063/);
});

test("a picture of one colour gives no NaN in any step", async (t) => {
  const page = await openPage(t, { at: "#mode=teach" });
  await openFiles(page, [pngOf("flat.png", 1, 1, () => [90, 90, 90])]);
  for (let step = 0; step <= 11; step++) {
    const html = await page.locator("main").innerHTML();
    assert.deepEqual(html.match(/.{0,120}(NaN|Infinity|undefined)/g), null);
    if (step < 11) await press(page, "Next");
  }
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.deepEqual(page.errors, []);
});

test("the steps start where their ideas matter", async (t) => {
  const page = await openPage(t, { at: "#mode=teach&step=5" });
  assert.ok((await shownNumbers(page)).stability > 50, "a jump in the mean colour");
  await press(page, "Next");
  assert.ok((await shownNumbers(page)).edgeWeight > 0.7, "unequal weights");
  await press(page, "Next");
  const { energy, firstEnergy } = await shownNumbers(page);
  assert.ok(energy < firstEnergy / 2, "a fall in energy");
});
