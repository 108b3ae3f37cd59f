// The package in Node, and the smaller build that a browser starts with.

import assert from "node:assert/strict";
import { openAsBlob, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { createSegmenter, createWorkspace, findLabels } from "../../pkg/index.js";
import { root } from "../support/browser.js";
import { onDisk, readPng, samplePath } from "../support/page.js";

test("Node gives the golden labels", async (t) => {
  const segmenter = await createSegmenter();
  t.after(() => segmenter.dispose());
  for (const preset of ["default", "untrained"]) {
    const { labels } = await segmenter.segment(samplePath("coins.png"), { preset });
    const file = readFileSync(join(root, `tests/fixtures/golden/${preset}/coins.labels.png`));
    const { data } = readPng(file, { skipRescale: true });
    assert.ok(
      labels.every((label, index) => label === data[4 * index]),
      preset,
    );
  }
  await assert.rejects(segmenter.segment("missing.png"), { code: "download", message: /missing/ });
});

test("Node reads Blobs that are still on disk", async (t) => {
  const segmenter = await createSegmenter();
  t.after(() => segmenter.dispose());
  const opened = async (path, name) => new File([await openAsBlob(path)], name);
  const picture = await opened(samplePath("coins.png"), "coins.png");
  const labels = await opened(
    join(root, "tests/fixtures/golden/default/coins.labels.png"),
    "coins.labels.png",
  );
  const { count } = await segmenter.segment(picture);
  const work = await createWorkspace(segmenter);
  await work.add(picture);
  assert.equal((await work.import(labels)).objects, count);
  assert.deepEqual(await findLabels(segmenter, [picture, labels]), [undefined, picture]);
});

test("Node refuses options that hold themselves, and a file past the limit unread", async (t) => {
  const segmenter = await createSegmenter();
  t.after(() => segmenter.dispose());
  const options = {};
  options.detail = options;
  await assert.rejects(segmenter.segment(samplePath("coins.png"), options), { code: "bad-option" });

  const [path] = onDisk(t, [{ name: "huge.png", buffer: "" }]);
  truncateSync(path, 2 ** 30 + 1);
  const file = await openAsBlob(path);
  // Once the file has changed, reading it would fail in another way.
  truncateSync(path, 0);
  await assert.rejects(segmenter.segment(file), { code: "too-large" });
});

test("a selection follows the options that its session last ran", async (t) => {
  const segmenter = await createSegmenter();
  t.after(() => segmenter.dispose());
  const file = new File([readFileSync(samplePath("coffee.png"))], "coffee.png");
  // The session is opened first, so it has to outlive the change to the build that can edit.
  const session = await segmenter.open(file);
  const work = await createWorkspace(segmenter);
  const picture = await work.add(file);
  const areas = new Set();
  for (const detail of [0.1, 1]) {
    const { labels, width } = await session.segment({ detail });
    await work.select(picture, session, { tool: "click", points: [[500, 350]] });
    const { area } = work.picture(picture).selection;
    assert.equal(area, labels.filter((label) => label === labels[350 * width + 500]).length);
    areas.add(area);
  }
  assert.equal(areas.size, 2);
});
