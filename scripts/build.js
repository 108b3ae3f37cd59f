// Builds the package into pkg/ and the site into dist/.
//
//   --quick         one lightly optimised wasm build serves as all four, and there are no typings
//   --readable      no minifying
//   --keep-wasm     only the TypeScript, on the wasm of the last build
//   --package-only  no site

import * as fs from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

import * as esbuild from "esbuild";

import { writeTypeScript } from "./generate.js";
import { emptyFolder, filesIn, root, run } from "./shell.js";
import { buildSite } from "./site.js";
import { buildWasm } from "./wasm.js";

const { values: flags } = parseArgs({
  options: {
    quick: { type: "boolean" },
    readable: { type: "boolean" },
    "keep-wasm": { type: "boolean" },
    "package-only": { type: "boolean" },
  },
});

process.chdir(root);
const GENERATED = "www/lib/generated";

/** @satisfies {esbuild.BuildOptions} */
const BUNDLE = {
  absWorkingDir: root,
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: !flags.readable,
  logLevel: "warning",
};

async function generate() {
  const threads = buildWasm("threads", flags.quick ? "wasm-dev" : "wasm");
  /** @type {(variant: "plain" | "threads", isLean: boolean) => string} */
  const build = (variant, isLean) => (flags.quick ? threads : buildWasm(variant, "wasm", isLean));
  const builds = {
    threads,
    "lean-threads": build("threads", true),
    plain: build("plain", false),
    "lean-plain": build("plain", true),
  };
  emptyFolder(GENERATED);
  for (const [variant, built] of Object.entries(builds)) {
    const folder = join(GENERATED, variant);
    fs.cpSync(built, folder, { recursive: true });
    // Node could not load wasm-bindgen-rayon's helpers, and the bundle has `ownPool` instead.
    for (const helpers of filesIn(folder).filter((name) => name.endsWith("workerHelpers.js"))) {
      fs.writeFileSync(join(folder, helpers), "export function startWorkers() {}\n");
    }
  }
  await writeTypeScript(join(root, GENERATED));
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
  emptyFolder("pkg");
  await esbuild.build({
    ...BUNDLE,
    entryPoints: { worker: "www/lib/worker/main.ts" },
    outdir: "pkg",
    plugins: [ownPool],
  });
  await esbuild.build({ ...BUNDLE, entryPoints: ["www/lib/index.ts"], outdir: "pkg" });
  for (const variant of ["plain", "threads", "lean-plain", "lean-threads"]) {
    fs.copyFileSync(join(GENERATED, variant, "cmmh_bg.wasm"), `pkg/${variant}.wasm`);
  }
  for (const name of ["weights.safetensors", "NOTICE.md"]) {
    fs.copyFileSync(join("model", name), join("pkg", name));
  }
  if (!flags.quick) run(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "www/lib"]);
}

if (!flags["keep-wasm"]) await generate();
await buildPackage();
if (!flags["package-only"] && fs.existsSync("www/app/main.tsx")) await buildSite(BUNDLE);
