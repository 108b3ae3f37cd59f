// The packed package, installed outside the checkout, in each of the embedding guide's settings.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";

import { run } from "../../scripts/shell.js";
import { newPage, root, serveFor } from "../support/browser.js";
import { example, PHOTO } from "../support/guide.js";
import { readPng, saved } from "../support/page.js";
import { startServer } from "../support/programs.js";

const outside = fs.mkdtempSync(join(tmpdir(), "cmmh-"));
after(() => fs.rmSync(outside, { recursive: true }));

// `npm pack` would first build the package again, under the feet of any other test.
const copy = join(outside, "source");
const manifest = JSON.parse(fs.readFileSync(join(root, "package.json")));
for (const name of manifest.files)
  fs.cpSync(join(root, name), join(copy, name), { recursive: true });
fs.writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
const tarball = join(copy, run("npm", ["pack", "--silent"], { cwd: copy, stdio: "pipe" }).trim());

const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };

/** A new project with the given files, and the tarball and other packages installed. */
function project(name, files, packages = []) {
  const cwd = join(outside, name);
  const write = (path, content) => {
    fs.mkdirSync(dirname(join(cwd, path)), { recursive: true });
    fs.writeFileSync(join(cwd, path), content);
  };
  write("package.json", '{ "type": "module" }');
  for (const entry of Object.entries(files)) write(...entry);
  run("npm", ["install", "--loglevel=error", tarball, ...packages], { cwd });
  const bin = (command) => `node_modules/.bin/${command}`;
  return {
    cwd,
    write,
    run: (program, ...args) => run(bin(program), args, { cwd, env }),
    start: (t, command) => startServer(t, (port) => `${bin(command)} --port ${port}`, { cwd, env }),
  };
}

async function assertSegments(t, url, isolated, places = 1) {
  const page = await newPage(t);
  await page.goto(url);
  await page
    .getByText(/^\d+ segments$/)
    .nth(places - 1)
    .waitFor();
  // Each place has one worker, or a pool of at least two besides.
  assert.deepEqual([page.workers().length >= 3 * places, page.errors], [isolated, []]);
  await page.close();
}

const photo = fs.readFileSync(PHOTO);
const plain = project("plain", { "index.html": example("plain/index.html"), "photo.png": photo });

for (const isolated of [true, false]) {
  const how = isolated ? "isolated" : "not isolated";

  test(`a plain module page, ${how}`, async (t) => {
    const { url } = await serveFor(t, { "/": plain.cwd }, { isolated });
    await assertSegments(t, url, isolated);
  });

  test(`under the strict policy, ${how}`, async (t) => {
    const headers = { "Content-Security-Policy": example("policy").trim() };
    const { url } = await serveFor(t, { "/": plain.cwd }, { isolated, headers });
    await assertSegments(t, url, isolated);
  });

  test(`from a second origin, ${how}`, async (t) => {
    const headers = { "Access-Control-Allow-Origin": "*" };
    const second = await serveFor(t, { "/": plain.cwd }, { isolated: false, headers });
    plain.write("far.html", example("plain/index.html").replace("/node_", `${second.url}node_`));
    const intercept = ({ url }, response) => url.includes("node_") && response.writeHead(404).end();
    const { url } = await serveFor(t, { "/": plain.cwd }, { isolated, intercept });
    await assertSegments(t, `${url}far.html`, isolated);
  });
}

test("its types check in a strict project, and catch a wrong option", () => {
  plain.write(
    "typed.ts",
    `import { createSegmenter } from "cmmh";
    const segmenter = await createSegmenter({ threads: 2 });
    export const labels: Uint32Array = (await segmenter.segment("a.png", { detail: 1 })).labels;
    export const count = document.createElement("cmmh-viewer").result?.count;
    document.createElement("cmmh-viewer").addEventListener("result", ({ detail }) => detail.count + 1);
    // @ts-expect-error
    await segmenter.segment("a.png", { detial: 1 });`,
  );
  const tsc = [join(root, "node_modules/typescript/bin/tsc"), "--strict", "--noEmit", "typed.ts"];
  run(process.execPath, [...tsc, "--module", "nodenext", "--target", "es2022"], { cwd: plain.cwd });
});

async function assertViteWorks(t, version) {
  const files = {
    "index.html": '<!doctype html><body><script type="module" src="/main.js"></script></body>',
    "main.js": example("vite/main.js"),
    "public/photo.png": photo,
  };
  const app = project(`vite-${version}`, files, [`vite@${version}`]);
  app.run("vite", "build");
  for (const isolated of [false, true]) {
    const built = await serveFor(t, { "/": join(app.cwd, "dist") }, { isolated });
    await assertSegments(t, built.url, isolated);

    if (isolated) app.write("vite.config.js", example("vite/vite.config.js"));
    else if (version < 8) continue;
    const { url, stop } = await app.start(t, "vite --host 127.0.0.1");
    await assertSegments(t, url, isolated);
    await stop();
  }
}

for (const version of [6, 8]) {
  test(`Vite ${version}, in development and built`, (t) => assertViteWorks(t, version));
}

test("the guide's Node script", () => {
  plain.write("count.js", example("node/count.js"));
  const printed = run(process.execPath, ["count.js"], { cwd: plain.cwd, stdio: "pipe" });
  assert.match(printed, /^\d+ segments/);
});

test("the guide's background remover", async (t) => {
  plain.write("remover.html", example("remover/index.html"));
  const page = await newPage(t);
  await page.goto(`${(await serveFor(t, { "/": plain.cwd })).url}remover.html`);
  await page.getByLabel("Photograph").setInputFiles(PHOTO);
  await page.getByText("Pick an object").waitFor();
  await page.getByRole("img").click({ position: { x: 290, y: 150 } });
  const { data, width } = readPng((await saved(page, "Save the cut-out")).buffer);
  const alphas = data.filter((_, index) => index % 4 === 3);
  assert.ok(width < 600 && [0, 255].every((alpha) => alphas.includes(alpha)));
  assert.deepEqual(page.errors, []);
});

test("Next.js's App Router in React's strict mode, in development and built", async (t) => {
  const files = {
    "app/layout.js": `import { StrictMode } from "react";
      export default function Layout({ children }) {
        return <html lang="en"><body><StrictMode>{children}</StrictMode></body></html>;
      }`,
    "app/page.js": example("next/app/page.js"),
    "public/photo.png": photo,
  };
  const app = project("next", files, ["next@16", "react@19", "react-dom@19"]);
  for (const isolated of [false, true]) {
    if (isolated) app.write("next.config.js", example("next/next.config.js"));
    app.run("next", "build");
    for (const mode of ["start", "dev"]) {
      const { url, stop } = await app.start(t, `next ${mode} --hostname 127.0.0.1`);
      await assertSegments(t, url, isolated, 2);
      await stop();
    }
  }
});
