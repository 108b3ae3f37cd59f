// Builds the package into pkg/ and the site into dist/.
//
//   --dev           one wasm build, quick to compile, serves as both; no minifying or typings
//   --keep-wasm     only the TypeScript, on the wasm of the last build
//   --package-only  no site

import * as fs from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

import * as esbuild from "esbuild";

import { writeOptions } from "./options.js";
import { root, run } from "./shell.js";
import { buildWasm } from "./wasm.js";

const { values: flags } = parseArgs({
  options: {
    dev: { type: "boolean" },
    "keep-wasm": { type: "boolean" },
    "package-only": { type: "boolean" },
  },
});

process.chdir(root);
const GENERATED = "www/lib/generated";
/** What the package's script fetches at run time. */
const RUNTIME_FILES = ["worker.js", "plain.wasm", "threads.wasm", "weights.safetensors"];

/** @satisfies {esbuild.BuildOptions} */
const BUNDLE = {
  absWorkingDir: root,
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: !flags.dev,
  logLevel: "warning",
};

/** @param {string} folder */
function empty(folder) {
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
}

async function generate() {
  const threads = buildWasm("threads", flags.dev ? "wasm-dev" : "wasm");
  const plain = flags.dev ? threads : buildWasm("plain", "wasm");
  empty(GENERATED);
  for (const [variant, built] of Object.entries({ threads, plain })) {
    const folder = join(GENERATED, variant);
    fs.cpSync(built, folder, { recursive: true });
    // These are wasm-bindgen-rayon's helpers, which www/lib/worker/pool.ts replaces.
    for (const snippet of fs.readdirSync(folder, { recursive: true, encoding: "utf8" })) {
      if (snippet.endsWith("workerHelpers.js")) {
        fs.writeFileSync(join(folder, snippet), "export function startWorkers() {}\n");
      }
    }
  }
  await writeOptions(join(root, GENERATED));
}

/** @type {esbuild.Plugin} */
const ownPool = {
  name: "own-pool",
  setup(build) {
    const path = join(root, "www/lib/worker/pool.ts");
    build.onResolve({ filter: /workerHelpers\.js$/ }, () => ({ path }));
  },
};

async function buildPackage() {
  empty("pkg");
  await esbuild.build({
    ...BUNDLE,
    entryPoints: { worker: "www/lib/worker/main.ts" },
    outdir: "pkg",
    plugins: [ownPool],
  });
  // Left readable: whoever bundles it will minify it, and it is small.
  await esbuild.build({
    ...BUNDLE,
    entryPoints: ["www/lib/index.ts"],
    outdir: "pkg",
    minify: false,
  });
  for (const variant of ["plain", "threads"]) {
    fs.copyFileSync(join(GENERATED, variant, "cmmh_bg.wasm"), `pkg/${variant}.wasm`);
  }
  if (fs.existsSync("model/weights.safetensors")) {
    fs.copyFileSync("model/weights.safetensors", "pkg/weights.safetensors");
  }
  if (!flags.dev) run(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "www/lib"]);
}

async function buildSite() {
  empty("dist");
  await esbuild.build({
    ...BUNDLE,
    entryPoints: ["www/app/main.tsx"],
    outdir: "dist",
    splitting: true,
    sourcemap: flags.dev,
    alias: { cmmh: "./pkg/index.js" },
    // Every browser that runs the page reads WOFF2, so KaTeX's other fonts are left out.
    loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty", ".svg": "text" },
  });
  fs.copyFileSync("www/app/index.html", "dist/index.html");
  if (fs.existsSync("www/app/public")) fs.cpSync("www/app/public", "dist", { recursive: true });
  for (const name of RUNTIME_FILES) {
    if (fs.existsSync(join("pkg", name))) fs.copyFileSync(join("pkg", name), join("dist", name));
  }
}

if (!flags["keep-wasm"]) await generate();
await buildPackage();
if (!flags["package-only"] && fs.existsSync("www/app/main.tsx")) await buildSite();
