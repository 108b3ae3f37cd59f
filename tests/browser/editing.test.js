import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { strFromU8, unzipSync } from "fflate";
import { PNG } from "pngjs";

import { openPackage, root } from "../support/browser.js";

/** A page with a workspace that holds three bands of 40 × 60 pixels, and a session of them. */
async function openWork(t) {
  const page = await openPackage(t, { folders: { "/fixtures/": join(root, "tests/fixtures") } });
  await page.evaluate(async () => {
    const segmenter = await cmmh.createSegmenter({ threads: 2 });
    const file = new File([await scenes.fileOf(scenes.bands())], "bands.png");
    const [work, session] = [await cmmh.createWorkspace(segmenter), await segmenter.open(file)];
    const id = await work.add(file);
    const options = { preset: "untrained" };
    const click = (x, mode) =>
      work.select(id, session, { tool: "click", points: [[x, 9]] }, mode, options);
    const bytesOf = async (blob) => [...new Uint8Array(await blob.arrayBuffer())];
    const contents = ({ state: { classes, pictures } }) => ({
      classes,
      pictures: pictures.map(({ file, canGrow: _, canShrink: __, ...rest }) => [rest, file.size]),
    });
    globalThis.here = { segmenter, file, work, session, id, options, click, bytesOf, contents };
  });
  return page;
}

test("clicks and the brush make objects, and undo takes each step back", async (t) => {
  const page = await openWork(t);
  const seen = await page.evaluate(async () => {
    const { work, id, click } = globalThis.here;
    const areas = [];
    work.subscribe(({ pictures }) => areas.push(pictures[0].selection.area));
    // Not awaited: edits keep the order of their calls.
    click(5, "replace");
    click(100, "add");
    work.brush(id, { points: [[10, 10]], radius: 1 }, "subtract");
    await work.keep(id, await work.addClass("band"));
    const [object] = work.picture(id).objects;
    await click(50, "replace");
    const shapeIsKept = work.picture(id).objects[0].shape === object.shape;
    while (work.state.canUndo) await work.undo();
    return { areas, object, shapeIsKept, classes: work.state.classes };
  });
  assert.deepEqual(seen.areas, [2400, 4800, 4796, 4796, 0, 2400, 0, 4796, 4796, 4800, 2400, 0]);
  assert.equal(seen.object.shape.path, "M0 0h40v60h-40zM9 11h2v-2h-2zM80 0h40v60h-40z");
  assert.deepEqual([seen.object.class, seen.shapeIsKept, seen.classes], [1, true, []]);
});

test("work survives the death of its workers, a structured clone and a file", async (t) => {
  const page = await openWork(t);
  const seen = await page.evaluate(async () => {
    const { segmenter, work, id, click, contents } = globalThis.here;
    await click(5);
    await work.keep(id, await work.addClass("left"));
    await click(50);
    work.settings = { detail: 0.25 };
    const before = contents(work);

    // A call that does not exist counts as a crash.
    await scenes.failure(segmenter.channel.call("crash", []));
    await work.invert(id);
    await work.undo();
    const file = await work.save();
    const merged = await cmmh.createWorkspace(segmenter);
    const opened = await merged.open(file);
    const copies = [
      work,
      merged,
      await cmmh.createWorkspace(segmenter, file),
      await cmmh.createWorkspace(segmenter, structuredClone(work.saved())),
    ];
    return { before, after: copies.map(contents), opened, stats: await segmenter.stats() };
  });
  assert.equal(seen.stats.restarts, 2);
  for (const after of seen.after) assert.deepEqual(after, seen.before);
  assert.deepEqual(seen.opened, { pictures: [1], settings: { detail: 0.25 } });
});

test("a file of version 1 opens, picture and all", async (t) => {
  const page = await openWork(t);
  const seen = await page.evaluate(async () => {
    const { segmenter, options } = globalThis.here;
    const file = await (await fetch("/fixtures/work-v1.cmmh")).blob();
    const { classes, pictures } = (await cmmh.createWorkspace(segmenter, file)).state;
    const [{ name, objects, selection, file: picture }] = pictures;
    const { count } = await segmenter.segment(picture, options);
    return [name, classes[0].name, objects[0].shape.path, selection.area, count];
  });
  assert.deepEqual(seen, ["bands.png", "left", "M0 0h40v60h-40z", 2400, 3]);
});

test("bad arguments and files are errors that change nothing and restart nothing", async (t) => {
  const page = await openWork(t);
  const seen = await page.evaluate(async () => {
    const { segmenter, work, session, id, options, click, file } = globalThis.here;
    const other = await segmenter.open(scenes.bands(30, 30));
    const calls = [
      work.keep(id),
      work.grow(99),
      work.grow("1"),
      work.addClass(7),
      work.addClass("  "),
      work.brush(id, { points: [[NaN, 0]], radius: 2 }),
      work.brush(id),
      work.select(id, session, { tool: "wand", points: [] }, "add", options),
      work.select(id, other, { tool: "click", points: [[1, 1]] }, "add", options),
      click(5, "toggle"),
      work.exportSelection(id, "cutout"),
      work.add("bands.png"),
      work.exportObjects(id, "tiff"),
      work.add(new Blob(["<html>"])),
      work.open(file),
      work.open((await work.save()).slice(0, -1)),
      cmmh.createWorkspace(segmenter, { ...work.saved(), version: 99 }),
    ].map(scenes.failure);
    const codes = (await Promise.all(calls)).map(({ code }) => code);
    return { codes, canUndo: work.state.canUndo, stats: await segmenter.stats() };
  });
  const expected = [...Array(12).fill("bad-input"), "bad-option", ...Array(4).fill("bad-file")];
  assert.deepEqual([seen.codes, seen.canUndo, seen.stats.restarts], [expected, false, 0]);
});

test("the browser draws the SVG as the mean-colour picture, with no gaps", async (t) => {
  const page = await openWork(t);
  const seen = await page.evaluate(async () => {
    const session = await globalThis.here.segmenter.open("/samples/coffee.png");
    const options = { preset: "felzenszwalb", name: "coffee.png" };
    const draw = async (format, scale) => {
      const file = await cmmh.exportResult(session, format, options);
      const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
      await image.decode();
      const context = new OffscreenCanvas(600 * scale, 400 * scale).getContext("2d");
      context.drawImage(image, 0, 0, 600 * scale, 400 * scale);
      return { name: file.name, data: context.getImageData(0, 0, 600 * scale, 400 * scale).data };
    };
    const [svg, mean, scaled] = [
      await draw("svg", 1),
      await draw("mean", 1),
      await draw("svg", 1.37),
    ];
    return {
      names: [svg.name, mean.name],
      differing: svg.data.filter((value, i) => value !== mean.data[i]).length,
      gaps: scaled.data.filter((value, i) => i % 4 === 3 && value < 255).length,
    };
  });
  assert.deepEqual(seen, {
    names: ["coffee.outlines.svg", "coffee.mean.png"],
    differing: 0,
    gaps: 0,
  });
});

test("a cut-out, an object's outline and the ZIP hold what was selected", async (t) => {
  const page = await openWork(t);
  const seen = await page.evaluate(async () => {
    const { work, id, click, file, bytesOf } = globalThis.here;
    await click(50);
    const cutout = await work.exportSelection(id, "cutout", { crop: true });
    await work.keep(id, await work.addClass("green"));
    const twin = await work.add(file);
    await work.invert(twin);
    await work.keep(twin);
    return {
      cutout: await bytesOf(cutout),
      outlines: JSON.parse(await (await work.exportObjects(id, "geojson")).text()),
      zip: await bytesOf(await work.exportAll()),
      file: await bytesOf(file),
    };
  });
  const cutout = PNG.sync.read(Buffer.from(seen.cutout));
  assert.deepEqual([cutout.width, ...cutout.data.subarray(80, 84)], [42, 40, 180, 60, 255]);
  assert.equal(seen.outlines.features[0].properties.class, "green");

  const zip = unzipSync(Uint8Array.from(seen.zip));
  assert.deepEqual([...zip["images/bands-2.png"]], seen.file);
  const mask = PNG.sync.read(Buffer.from(zip["masks/bands.png"]), { skipRescale: true });
  assert.deepEqual([mask.data[4 * 39], mask.data[4 * 40]], [0, 1]);
  const { images, categories, annotations } = JSON.parse(
    strFromU8(zip["annotations/instances_default.json"]),
  );
  const named = annotations.map((annotation) => [
    images.find(({ id }) => id === annotation.image_id).file_name,
    categories.find(({ id }) => id === annotation.category_id).name,
    annotation.bbox,
  ]);
  assert.deepEqual(named, [
    ["bands.png", "green", [40, 0, 40, 60]],
    ["bands-2.png", "unclassified", [0, 0, 120, 60]],
  ]);
});

const GESTURES = [
  {
    sample: "coffee",
    mask: "coffee-cup",
    tool: "stroke",
    line: "290,50 285,150 280,240 130,220 150,300 290,350 365,285 440,220",
  },
  {
    sample: "astronaut",
    mask: "astronaut",
    tool: "lasso",
    line: "230,3 305,35 312,120 355,250 375,345 310,400 292,520 20,520 5,400 35,255 155,130 140,50",
  },
];

for (const { sample, mask, tool, line } of GESTURES) {
  test(`one ${tool} cuts out the ${sample}, however the hand shakes`, async (t) => {
    const page = await openWork(t);
    const points = line.split(" ").map((point) => point.split(",").map(Number));
    const masks = await page.evaluate(
      async ([url, tool, points]) => {
        const { segmenter, work, bytesOf } = globalThis.here;
        const file = await (await fetch(url)).blob();
        const [id, session] = [await work.add(file), await segmenter.open(file)];
        const [random, masks] = [scenes.random(1), []];
        await work.prepare(session);
        while (masks.length < 8) {
          const shaken = points.map((point) => point.map((at) => at + 20 * (random() - 0.5)));
          await work.select(id, session, { tool, points: shaken });
          masks.push(await bytesOf(await work.exportSelection(id, "mask")));
        }
        return masks;
      },
      [`/samples/${sample}.png`, tool, points],
    );
    const read = (bytes) => PNG.sync.read(Buffer.from(bytes)).data.filter((_, i) => i % 4 === 0);
    const truth = read(readFileSync(join(root, `tests/fixtures/${mask}.mask.png`)));
    for (const found of masks.map(read)) {
      const both = truth.filter((inside, i) => inside && found[i]).length;
      const either = truth.filter((inside, i) => inside || found[i]).length;
      assert.ok(both / either >= 0.9, `IoU ${both / either}`);
    }
  });
}
