import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { browserFlags, openPackage, root } from "../support/browser.js";
import { trapping, workerAfter } from "../support/faults.js";

// 384 MB of wasm memory, so that it can run out without straining the machine.
browserFlags.push("--js-flags=--wasm-max-mem-pages=6144");

for (const threads of [1, 2]) {
  test(`on ${threads} thread(s), bad input is named, and costs neither workers nor session`, async (t) => {
    const page = await openPackage(t);
    const { failures, count, restarts } = await page.evaluate(async (threads) => {
      const segmenter = await cmmh.createSegmenter({ threads });
      const [good, session] = [scenes.bands(), await segmenter.open(scenes.bands())];
      const png = await scenes.fileOf(scenes.discs(200, 200));
      const huge = '<svg xmlns="http://www.w3.org/2000/svg" width="20000" height="20000"/>';
      const calls = {
        "bad-file cut short": () => segmenter.segment(png.slice(0, 5000)),
        "unsupported-format format": () => segmenter.segment(new Blob(["not a picture at all"])),
        "too-large 20000×20000": () => segmenter.segment(new Blob([huge])),
        "too-large 12000×12000": async () => segmenter.segment(await scenes.blackPng(12e3, 12e3)),
        "download HTTP 404": () => segmenter.segment("/missing.jpg"),
        "bad-input not Null": () => segmenter.segment(null),
        "bad-input could not read": () => segmenter.segment(document.createElement("video")),
        "bad-option `detail` cannot be NaN": () => segmenter.segment(good, { detail: NaN }),
        "bad-option `minSize`": () => segmenter.segment(good, { minSize: -5 }),
        "bad-option `detial`": () => segmenter.segment(good, { detial: 1 }),
        "bad-option `onprogress`": () => segmenter.segment(good, { onprogress() {} }),
        "bad-option must be an object": () => segmenter.segment(good, "paper"),
        "bad-option `workingPixels`": () => segmenter.segment(good, { workingPixels: 1e8 }),
        "bad-option `papper`": () => session.segment({ preset: "papper" }),
        "bad-option `values`": () => session.segment({ contours: { width: 120, height: 60 } }),
        "bad-option `threads`": () => cmmh.createSegmenter({ threads: 0 }),
        "bad-option `thread`": () => cmmh.createSegmenter({ thread: 2 }),
        "bad-option `detail`": () => segmenter.open(good, { detail: 0.5 }),
        "bad-option `mode`": async () => {
          const work = await cmmh.createWorkspace(segmenter);
          const gesture = { tool: "click", points: [[1, 1]], mode: "add" };
          return work.select(await work.add(await scenes.fileOf(good)), session, gesture);
        },
        "bad-input no hypothesis 99": () => session.hypothesis(99),
        "bad-input `layer`": () => session.hypothesis(0.5),
        "bad-input Uint32Array": () => session.fit([1]),
        "bad-input do not lie": () =>
          session.pixels({ box: { x: 99, y: 0, width: 99, height: 1 } }),
      };
      const failures = {};
      for (const [expected, call] of Object.entries(calls)) {
        failures[expected] = await scenes.failure(call());
      }
      return { failures, count: (await session.segment()).count, ...(await segmenter.stats()) };
    }, threads);

    for (const [expected, { code, message }] of Object.entries(failures)) {
      const [expectedCode, ...words] = expected.split(" ");
      assert.equal(code, expectedCode, message);
      assert.ok(message.includes(words.join(" ")), message);
    }
    assert.deepEqual([count, restarts], [3, 0]);
  });

  test(`on ${threads} thread(s), an abort rejects at once and stops the work`, async (t) => {
    const page = await openPackage(t);
    const outcome = await page.evaluate(async (threads) => {
      const segmenter = await cmmh.createSegmenter({ threads });
      const session = await segmenter.open(scenes.discs(1400, 1000));
      const options = { preset: "untrained", workingPixels: 2e6 };
      const aborter = new AbortController();
      const { signal } = aborter;
      const running = session.segment({ ...options, signal, onProgress: () => aborter.abort() });
      const waiting = session.segment({ ...options, signal });
      const rejections = [];
      for (const call of [running, waiting]) call.catch((e) => rejections.push(e.code, e.name));
      await new Promise((aborted) => signal.addEventListener("abort", aborted));
      for (let turn = 0; turn < 20; turn++) await undefined;
      const inSameTask = [...rejections];

      // What the cancelled call had finished would be cached, and not be reported again.
      const stages = [];
      await session.volume({ ...options, onProgress: ({ stage }) => stages.push(stage) });
      return { inSameTask, stages };
    }, threads);
    assert.deepEqual(outcome.inSameTask, ["cancelled", "AbortError", "cancelled", "AbortError"]);
    assert.ok(outcome.stages.includes("hypotheses"), String(outcome.stages));
  });

  test(`on ${threads} thread(s), calls go on as before after a long one is aborted`, async (t) => {
    const page = await openPackage(t);
    const outcome = await page.evaluate(async (threads) => {
      const segmenter = await cmmh.createSegmenter({ threads });
      const aborted = (segment) => {
        const aborter = new AbortController();
        const onProgress = ({ stage }) => stage === "contours" && aborter.abort();
        const { signal } = aborter;
        return scenes.failure(segment({ preset: "paper", workingPixels: 2e6, signal, onProgress }));
      };
      const after = async ({ code }, next) => [
        code,
        (await next).count,
        segmenter.threads,
        (await segmenter.stats()).restarts,
      ];
      const large = scenes.discs(1400, 1000);
      const alone = await after(
        await aborted((options) => segmenter.segment(large, options)),
        segmenter.segment(scenes.bands()),
      );
      const [small, long] = [await segmenter.open(scenes.bands()), await segmenter.open(large)];
      return [
        alone,
        await after(await aborted((options) => long.segment(options)), small.segment()),
      ];
    }, threads);
    assert.deepEqual(outcome, Array(2).fill(["cancelled", 3, threads, 0]));
  });

  test(`on ${threads} thread(s), running out of memory fails that call alone`, async (t) => {
    const page = await openPackage(t);
    const outcome = await page.evaluate(async (threads) => {
      const segmenter = await cmmh.createSegmenter({ threads });
      const early = await segmenter.open(scenes.bands());
      const { code } = await scenes.failure(segmenter.segment(await scenes.blackPng(11e3, 10e3)));
      return [code, (await early.segment()).count];
    }, threads);
    assert.deepEqual(outcome, ["out-of-memory", 3]);
  });

  test(`on ${threads} thread(s), a trap fails that call, and sessions outlive the workers`, async (t) => {
    const page = await openPackage(t, { intercept: trapping() });
    const { code, message, ...after } = await page.evaluate(async (threads) => {
      const segmenter = await cmmh.createSegmenter({ threads });
      const session = await segmenter.open(scenes.bands());
      const [trap, next] = [session.segment({ detail: 0.125 }), session.segment()];
      const [failure, { count }] = await Promise.all([scenes.failure(trap), next]);
      const { restarts } = await segmenter.stats();
      return { ...failure, count, restarts, threads: segmenter.threads };
    }, threads);
    assert.match(`${code}: ${message}`, /^internal: .*out of bounds/s);
    // With threads, the call has been tried on one thread as well.
    assert.deepEqual(after, { count: 3, restarts: threads, threads });
  });
}

test("a call that traps on the pool is run again on one thread", async (t) => {
  const intercept = workerAfter(() => {
    if (self.name !== "cmmh pool") return;
    // The wasm asks for the time at each stage.
    addEventListener("message", () => {
      performance.now = () => {
        throw new WebAssembly.RuntimeError("memory access out of bounds");
      };
    });
  });
  const page = await openPackage(t, { intercept });
  const outcome = await page.evaluate(async () => {
    const segmenter = await cmmh.createSegmenter({ threads: 2 });
    const before = segmenter.threads;
    return [before, (await segmenter.segment(scenes.bands())).count, segmenter.threads];
  });
  assert.deepEqual(outcome, [2, 3, 1]);
});

test("a policy that forbids wasm makes it unavailable", async (t) => {
  const headers = { "Content-Security-Policy": "default-src 'self'" };
  const page = await openPackage(t, { headers });
  const { code, message } = await page.evaluate(() => scenes.failure(cmmh.createSegmenter()));
  assert.equal(code, "unavailable", message);
});

test("whatever is passed to whichever function, a rejection is a CmmhError", async (t) => {
  const page = await openPackage(t);
  const { raw, calls, restarts } = await page.evaluate(async () => {
    const segmenter = await cmmh.createSegmenter({ threads: 1 });
    const file = await scenes.fileOf(scenes.bands());
    const session = await segmenter.open(file);
    const work = await cmmh.createWorkspace(segmenter);
    const truth = await cmmh.createTruth(segmenter, file);
    const example = await cmmh.createExample(segmenter, { picture: file, labels: file });
    const picture = await work.add(file);
    const junk = [undefined, null, 1.5, {}, [null], Promise.resolve(segmenter), () => {}];
    // Each argument is tried after those that a correct call would put before it.
    const leads = [[], [segmenter], [segmenter, file], [session], [picture], [picture, session]];

    const isAsync = /^(create(?!Segmenter)|export|read|write|pair|find|generate|usually|copy)/;
    const isSync = /^(constructor|close|dispose|subscribe|picture|saved)$/;
    const functions = Object.entries(cmmh).filter(([name]) => isAsync.test(name));
    for (const owner of [segmenter, session, work, truth, example]) {
      const members = Object.getOwnPropertyDescriptors(Object.getPrototypeOf(owner));
      for (const [name, { value }] of Object.entries(members)) {
        if (value && !isSync.test(name)) functions.push([name, value.bind(owner)]);
      }
    }
    const raw = new Set();
    let calls = 0;
    for (const [name, run] of functions) {
      for (const args of leads.flatMap((lead) => junk.map((last) => [...lead, last]))) {
        calls++;
        try {
          await run(...args);
        } catch (thrown) {
          const isOurs = thrown instanceof cmmh.CmmhError && thrown.code !== "internal";
          if (!isOurs) raw.add(`${name}: ${thrown}`);
        }
      }
    }
    return { raw: [...raw], calls, ...(await segmenter.stats()) };
  });
  assert.ok(calls > 2000);
  assert.deepEqual([raw, restarts], [[], 0]);
});

for (const file of ["worker.js", "threads.wasm", "weights.safetensors"]) {
  test(`a failed download of ${file} is named, and the next call tries again`, async (t) => {
    let down = true;
    const page = await openPackage(t, {
      intercept: ({ url }, response) => down && url.endsWith(file) && response.writeHead(503).end(),
    });
    const attempt = () =>
      page.evaluate(async () => {
        try {
          globalThis.segmenter ??= await cmmh.createSegmenter({ threads: 2 });
          const { count } = await globalThis.segmenter.segment(scenes.bands());
          return `${count} segments on ${globalThis.segmenter.threads} threads`;
        } catch ({ code, message }) {
          return `${code}: ${message}`;
        }
      });
    assert.match(await attempt(), new RegExp(`^download: could not load .*${file}`));
    down = false;
    assert.equal(await attempt(), "3 segments on 2 threads");
  });
}

test("a stalled download of the weights holds up no call after a cancelled one", async (t) => {
  const page = await openPackage(t, { intercept: ({ url }) => url.includes("weights") });
  const outcome = await page.evaluate(async () => {
    const segmenter = await cmmh.createSegmenter();
    const stalled = segmenter.segment(scenes.bands(), { signal: AbortSignal.timeout(500) });
    const { code } = await scenes.failure(stalled);
    return [code, (await segmenter.segment(scenes.bands(), { preset: "untrained" })).count];
  });
  assert.deepEqual(outcome, ["cancelled", 3]);
});

test("where shared memory cannot be had, it runs on one thread", async (t) => {
  const intercept = workerAfter(() => {
    WebAssembly.Memory = function () {
      throw new RangeError("could not allocate memory");
    };
  });
  const page = await openPackage(t, { intercept });
  const outcome = await page.evaluate(async () => {
    const segmenter = await cmmh.createSegmenter({ threads: 2 });
    return [segmenter.threads, (await segmenter.segment(scenes.bands())).count];
  });
  assert.deepEqual(outcome, [1, 3]);
});

test("the files may be served from anywhere, under any name and type", async (t) => {
  const moved = { a: "worker.js", b: "plain.wasm", c: "threads.wasm", d: "weights.safetensors" };
  const page = await openPackage(t, {
    intercept({ url }, response) {
      if (Object.values(moved).some((name) => url.endsWith(name)))
        return response.writeHead(404).end();
      const name = moved[url.slice(1)];
      const headers = { "content-type": name === "worker.js" ? "text/javascript" : "text/plain" };
      return name && response.writeHead(200, headers).end(readFileSync(join(root, "pkg", name)));
    },
  });
  for (const threads of [1, 2]) {
    const outcome = await page.evaluate(async (threads) => {
      const urls = { worker: "a", wasm: "/b", threadsWasm: new URL("/c", location), weights: "d" };
      const segmenter = await cmmh.createSegmenter({ threads, urls });
      return [segmenter.threads, (await segmenter.segment(scenes.bands())).count];
    }, threads);
    assert.deepEqual(outcome, [threads, 3]);
  }
});

test("dispose ends the workers, and rejects calls that run, wait or follow", async (t) => {
  const page = await openPackage(t);
  const codes = await page.evaluate(async () => {
    const segmenter = await cmmh.createSegmenter({ threads: 2 });
    const segment = (options) => scenes.failure(segmenter.segment(scenes.discs(900, 600), options));
    const calls = await Promise.all([
      segment({ onProgress: () => segmenter.dispose() }),
      segment(),
    ]);
    return [...calls, await segment()].map(({ code }) => code);
  });
  assert.deepEqual(codes, ["closed", "closed", "closed"]);
  await Promise.all(page.workers().map((worker) => new Promise((end) => worker.on("close", end))));
  assert.equal(page.workers().length, 0);
});

test("500 pictures, with cancellations and bad files, leave memory as it was after 50", async (t) => {
  const page = await openPackage(t);
  const { after50, after500, codes } = await page.evaluate(async () => {
    const segmenter = await cmmh.createSegmenter({ threads: 2 });
    const files = await Promise.all(
      Array.from({ length: 11 }, (_, i) => scenes.fileOf(scenes.discs(481 - 23 * i, 321 - i, i))),
    );
    const [codes, stats] = [new Set(), {}];
    for (let i = 1; i <= 500; i++) {
      const file = i % 7 === 0 ? files[i % 11].slice(0, 3000 + i) : files[i % 11];
      const aborter = new AbortController();
      const options = {
        preset: i % 13 === 0 ? "paper" : "default",
        signal: aborter.signal,
        onProgress: ({ fraction }) => i % 5 === 0 && fraction >= (i % 4) / 10 && aborter.abort(),
      };
      const inSession = async () => {
        const session = await segmenter.open(file, { signal: aborter.signal });
        await session.segment(options).finally(() => session.close());
      };
      codes.add(
        (await scenes.failure(i % 3 ? segmenter.segment(file, options) : inSession())).code,
      );
      if (i === 50 || i === 500) stats[`after${i}`] = await segmenter.stats();
    }
    return { ...stats, codes: [...codes].sort() };
  });
  t.diagnostic(`${after50.memoryBytes} bytes after 50, ${after500.memoryBytes} after 500`);
  assert.deepEqual(codes, ["bad-file", "cancelled", "none"]);
  assert.ok(after500.memoryBytes <= 1.1 * after50.memoryBytes);
  assert.equal(after500.restarts, 0);
});
