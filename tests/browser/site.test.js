// The built site as a static host serves it: threads, offline use, new versions and size.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { openPackage, openSite, root, serveFor } from "../support/browser.js";

const context = { serviceWorkers: "allow" };

/** Waits for the first result, through any reload, and says how the page came by it. */
async function firstResult(page) {
  await page.waitForFunction(() => performance.getEntriesByName("first-result").length > 0);
  return page.evaluate(() => ({
    isolated: crossOriginIsolated,
    reloaded: performance.getEntriesByType("navigation")[0].type === "reload",
  }));
}

async function untilStored(page) {
  const stored = () => page.evaluate(async () => Boolean(await caches.match("./")));
  while (!(await stored())) await page.waitForTimeout(200);
}

test("with the headers the page has threads at once, and without them it still works", async (t) => {
  for (const isolated of [true, false]) {
    const page = await openSite(t, { isolated });
    assert.deepEqual(await firstResult(page), { isolated, reloaded: false });
    assert.equal(page.workers().length > 1, isolated);
    assert.deepEqual(page.errors, []);
  }
});

test("the first result takes four scripts, and the weights only if it needs them", async (t) => {
  for (const [at, weights] of [
    ["", 1],
    ["#preset=untrained", 0],
    ["#contours=gradient&learnedWeight=0&edgeWeight=1", 0],
  ]) {
    const asked = [];
    const page = await openSite(t, { at, intercept: ({ url }) => void asked.push(url) });
    await firstResult(page);
    const count = (pattern) => asked.filter((url) => pattern.test(url)).length;
    assert.deepEqual([count(/(?<!worker|sw)\.js$/), count(/weights/)], [4, weights], at);
  }
});

test("on a host without headers it gets threads by one reload, and then works offline", async (t) => {
  let online = true;
  const intercept = (request) => !online && request.socket.destroy();
  const page = await openSite(t, { isolated: false, context, intercept });
  assert.deepEqual(await firstResult(page), { isolated: true, reloaded: true });
  await untilStored(page);

  online = false;
  await page.goto(new URL("?offline", page.url()).href);
  assert.deepEqual(await firstResult(page), { isolated: true, reloaded: false });
  assert.deepEqual(page.errors, []);
});

for (const [fault, answer] of Object.entries({
  hangs: () => true,
  "answers 503": (response) => response.writeHead(503).end("Down for maintenance"),
})) {
  test(`the stored copy stands in for a host that ${fault}`, async (t) => {
    let isDown = false;
    const page = await openSite(t, { context, intercept: (_, to) => isDown && answer(to) });
    await firstResult(page);
    await untilStored(page);
    isDown = true;
    await page.goto(new URL("?later", page.url()).href);
    assert.deepEqual(await firstResult(page), { isolated: true, reloaded: false });
  });
}

test("one missing sample does not cost the stored copy", async (t) => {
  let online = true;
  const intercept = (request, response) =>
    online
      ? request.url.endsWith("ihc.png") && response.writeHead(404).end()
      : request.socket.destroy();
  const page = await openSite(t, { context, intercept });
  await firstResult(page);
  await untilStored(page);
  online = false;
  await page.goto(new URL("?offline", page.url()).href);
  assert.deepEqual(await firstResult(page), { isolated: true, reloaded: false });
});

test("on a host without headers, every hard reload gets its threads back", async (t) => {
  const page = await openSite(t, { isolated: false, context });
  await firstResult(page);
  const browser = await page.context().newCDPSession(page);
  for (let time = 0; time < 5; time++) {
    await Promise.all([
      page.waitForEvent("framenavigated"),
      browser.send("Page.reload", { ignoreCache: true }),
    ]);
    assert.equal((await firstResult(page)).isolated, true, `reload ${time}`);
  }
});

test("`npm start` refuses a busy port, since another would not show the stored work", async (t) => {
  const { port } = new URL((await serveFor(t, {})).url);
  const options = { cwd: root, env: { ...process.env, PORT: port }, timeout: 20_000 };
  const { status, stderr } = spawnSync(process.execPath, ["scripts/start.js"], options);
  assert.equal(status, 1);
  assert.match(String(stderr), new RegExp(`Port ${port} is in use`));
});

test("a new version shows on the next visit, and leaves an open page alone", async (t) => {
  const changes = { "/site/": "index.html", "/site/sw.js": "sw.js" };
  let deployed = false;
  function intercept({ url }, response) {
    if (!deployed || !changes[url]) return;
    const text = readFileSync(join(root, "dist", changes[url]), "utf8");
    const type = url.endsWith(".js") ? "text/javascript" : "text/html";
    return response
      .writeHead(200, { "content-type": type })
      .end(url.endsWith(".js") ? `${text}// new` : text.replace("<html", "<html data-new"));
  }
  const page = await openSite(t, {
    context,
    intercept,
    headers: { "Cache-Control": "max-age=600" },
  });
  await firstResult(page);
  await untilStored(page);

  deployed = true;
  await page.evaluate(async () => {
    globalThis.work = "unsaved";
    const replaced = new Promise((done) => (navigator.serviceWorker.oncontrollerchange = done));
    await (await navigator.serviceWorker.ready).update();
    await replaced;
  });
  const next = await page.context().newPage();
  await next.goto(new URL(".", page.url()).href);
  assert.equal(await next.locator("html[data-new]").count(), 1);
  assert.equal(await page.evaluate(() => globalThis.work), "unsaved");
});

for (const isolated of [true, false]) {
  test(`a first result needs at most 1.3 MB gzipped, ${isolated ? "with" : "without"} threads`, async (t) => {
    const fetched = new Set();
    const intercept = ({ url }) => void (url.startsWith("/pkg/") && fetched.add(basename(url)));
    const page = await openPackage(t, { isolated, intercept });
    const registrations = await page.evaluate(async () => {
      await (await cmmh.createSegmenter({ threads: 2 })).segment(scenes.bands());
      return (await navigator.serviceWorker.getRegistrations()).length;
    });
    const sizes = [...fetched].map(
      (name) => gzipSync(readFileSync(join(root, "pkg", name))).length,
    );
    const total = sizes.reduce((sum, size) => sum + size);
    t.diagnostic(
      `${total} bytes: ${[...fetched].map((name, i) => `${name} ${sizes[i]}`).join(", ")}`,
    );
    assert.equal(fetched.size, 4);
    assert.ok(total <= 1_300_000);
    assert.equal(registrations, 0, "the package registers no service worker");
  });
}
