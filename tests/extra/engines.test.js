// Chromium, Firefox and WebKitGTK against one another, and against the native build.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { Builder } from "selenium-webdriver";

import { run } from "../../scripts/shell.js";
import { openPackage, root, serveFor } from "../support/browser.js";
import { startServer } from "../support/programs.js";

const SAMPLES = join(root, "www/app/public/samples");
const PICTURES = ["coffee.png", "rocket.jpg", "camera.png", "chelsea.png"];
const FOLDERS = {
  "/": join(root, "tests/support"),
  "/pkg/": join(root, "pkg"),
  "/samples/": SAMPLES,
  "/site/": join(root, "dist"),
};

const ENGINES = {
  Firefox: {
    command: (port) => `geckodriver --port ${port} --websocket-port 0`,
    capabilities: { browserName: "firefox", "moz:firefoxOptions": { args: ["-headless"] } },
  },
  WebKitGTK: {
    command: (port) => `xvfb-run --auto-servernum WebKitWebDriver --port=${port}`,
    capabilities: { browserName: "MiniBrowser" },
  },
};

/** Runs in the page. */
async function digests(pictures) {
  const [cmmh, scenes] = await Promise.all([import("/pkg/index.js"), import("/scenes.js")]);
  const segmenter = await cmmh.createSegmenter({ threads: 2 });
  const labels = {};
  for (const preset of Object.keys(cmmh.presets)) {
    for (const name of pictures) {
      const result = await segmenter.segment(`/samples/${name}`, { preset });
      labels[`${preset} ${name}`] = await scenes.digest(result);
    }
  }
  labels.canvas = await scenes.digest(await segmenter.segment(scenes.canvasOf(scenes.bands())));
  // A call that does not exist counts as a crash.
  labels.crash = (await scenes.failure(segmenter.channel.call("crash", []))).code;
  labels.afterCrash = await scenes.digest(await segmenter.segment(scenes.bands()));

  const viewer = Object.assign(document.createElement("cmmh-viewer"), {
    src: "/samples/coins.png",
  });
  document.body.append(viewer);
  await new Promise((done) => viewer.addEventListener("result", done));
  labels.viewer = await scenes.digest(viewer.result);
  return { labels, threads: segmenter.threads, shared: "SharedArrayBuffer" in globalThis };
}

for (const [name, { command, capabilities }] of Object.entries(ENGINES)) {
  test(`${name} gives Chromium's labels, and runs the page`, async (t) => {
    const expected = await (await openPackage(t)).evaluate(digests, PICTURES);
    const { url } = await startServer(t, command);
    const driver = await new Builder()
      .usingServer(url.slice(0, -1))
      .withCapabilities(capabilities)
      .build();
    try {
      await driver.manage().setTimeouts({ script: 240_000 });
      for (const isolated of [true, false]) {
        const server = await serveFor(t, FOLDERS, { isolated });
        await driver.get(`${server.url}blank.html`);
        const { labels, threads, shared } = await driver.executeScript(digests, PICTURES);
        t.diagnostic(`${isolated ? "isolated" : "not isolated"}: ${threads} thread(s)`);
        assert.deepEqual(labels, expected.labels);
        assert.equal(threads, isolated && shared ? 2 : 1);

        // Without the headers, the site's service worker adds them and reloads.
        await driver.get(`${server.url}site/`);
        const shown = "return performance.getEntriesByName('first-result').length > 0";
        await driver.wait(() => driver.executeScript(shown).catch(() => false), 120_000);
      }
    } finally {
      await driver.quit();
    }
  });
}

test("the native build agrees with the browser at a mean Rand index of 0.99", async (t) => {
  const out = mkdtempSync(join(tmpdir(), "cmmh-"));
  t.after(() => rmSync(out, { recursive: true }));
  const page = await openPackage(t, { folders: { "/native/": out } });
  for (const preset of ["default", "paper", "untrained", "felzenszwalb"]) {
    const paths = PICTURES.map((name) => join(SAMPLES, name));
    const flags = ["--preset", preset, "--out", join(out, preset)];
    run("cargo", ["run", "--quiet", "--", "segment", ...paths, ...flags]);

    const indices = await page.evaluate(
      async ([pictures, preset]) => {
        const segmenter = await cmmh.createSegmenter();
        const agreement = async (name) => {
          const native = await fetch(`/native/${preset}/${name.replace(/\w+$/, "labels.png")}`);
          const truth = await cmmh.createTruth(segmenter, [await native.blob()]);
          return (await truth.score(await segmenter.segment(`/samples/${name}`, { preset }))).pri;
        };
        return Promise.all(pictures.map(agreement)).finally(() => segmenter.dispose());
      },
      [PICTURES, preset],
    );
    t.diagnostic(`${preset}: ${indices.join(", ")}`);
    assert.ok(indices.reduce((sum, index) => sum + index) / indices.length >= 0.99);
  }
});
