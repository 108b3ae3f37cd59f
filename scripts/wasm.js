// Compiles the crate to wasm and binds it. Finished builds are cached by a hash of their inputs.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { join, sep } from "node:path";

import { cache, filesIn, root, run } from "./shell.js";
import { installWasmTarget, TARGET } from "./toolchain.js";

/** @typedef {"threads" | "plain"} Variant */

const SHARED_MEMORY = [
  "--shared-memory",
  "--import-memory",
  `--max-memory=${2 ** 32}`,
  ...["__wasm_init_tls", "__tls_size", "__tls_align", "__tls_base"].map((s) => `--export=${s}`),
];

const VARIANTS = {
  plain: { cargo: [], rustc: ["-Ctarget-feature=+simd128"], env: {} },
  // The standard library comes built without atomics, and only unstable flags can rebuild it.
  threads: {
    cargo: ["--features=threads", "-Zbuild-std=std,panic_abort"],
    rustc: [
      "-Ctarget-feature=+atomics,+bulk-memory,+simd128",
      ...SHARED_MEMORY.map((argument) => `-Clink-arg=${argument}`),
    ],
    env: { RUSTC_BOOTSTRAP: "1" },
  },
};

/**
 * wasm-opt's passes. Sorting by name brings the copies of a generic function within gzip's window,
 * which saves 5%. Inlining is off, since a browser must optimise a whole function before any of it
 * runs at full speed.
 */
const SHRINK = [
  "-Os",
  "--one-caller-inline-max-function-size=0",
  "--flexible-inline-max-function-size=0",
  "--reorder-functions-by-name",
  "--strip-debug",
  "--strip-producers",
];

/**
 * LLVM's options for the released builds. Calls inside loops are inlined almost as usual, and others
 * hardly at all, and loops of unknown length are not unrolled. That makes the module an eighth
 * smaller at about the same speed.
 */
const SPARING = [
  "inline-threshold=50",
  "hot-callsite-rel-freq=4",
  "locally-hot-callsite-threshold=200",
  "unroll-runtime=false",
  "unroll-allow-partial=false",
].map((option) => `-Cllvm-args=-${option}`);

const KEPT_BUILDS = 24;

/**
 * Runs a cargo command on one variant, in a target folder of the variant's own.
 * @param {Variant} variant
 * @param {string[]} command The subcommand and its arguments.
 * @param {NodeJS.ProcessEnv} [env]
 */
export function cargoWasm(variant, [subcommand = "build", ...args], env = {}) {
  installWasmTarget();
  const settings = VARIANTS[variant];
  // Panic messages hold source paths, which should not tell where the package was built.
  const rustflags = [...settings.rustc, `--remap-path-prefix=${homedir()}=~`];
  const common = ["--locked", "--no-default-features", `--target=${TARGET}`];
  run("cargo", [subcommand, ...common, ...settings.cargo, ...args], {
    env: {
      ...process.env,
      ...settings.env,
      CARGO_TARGET_DIR: join(root, "target", `wasm-${variant}`),
      CARGO_ENCODED_RUSTFLAGS: rustflags.join("\x1f"),
      ...env,
    },
  });
}

function hashOfInputs() {
  const sources = filesIn(join(root, "src"))
    .filter((name) => !name.startsWith(`bin${sep}`))
    .map((name) => join("src", name));
  const hash = createHash("sha256");
  for (const path of [
    "Cargo.toml",
    "Cargo.lock",
    "scripts/wasm.js",
    "model/matting.safetensors",
    ...sources,
  ]) {
    hash.update(path).update(fs.readFileSync(join(root, path)));
  }
  return hash.digest("hex").slice(0, 16);
}

/**
 * @param {Variant} variant
 * @param {string} profile
 * @param {boolean} isLean
 * @param {string} out
 */
function compile(variant, profile, isLean, out) {
  // The threaded build is the larger, so it leaves out the source line of each
  // panic. To find one, run again on one thread.
  const lines = variant === "threads" ? ["-Zlocation-detail=none"] : [];
  const flags =
    profile === "wasm" ? ["--", ...SPARING, ...lines, ...(isLean ? ["--cfg=lean"] : [])] : [];
  cargoWasm(variant, ["rustc", "--lib", "--crate-type=cdylib", `--profile=${profile}`, ...flags]);
  const compiled = join(root, "target", `wasm-${variant}`, TARGET, profile, "cmmh.wasm");
  const bind = ["run", "--locked", "--package=bind", "--profile=tool", "--", compiled, out];
  run("cargo", bind);
  if (profile === "wasm") {
    const wasm = join(out, "cmmh_bg.wasm");
    const wasmOpt = join(root, "node_modules/binaryen/bin/wasm-opt");
    run(process.execPath, [wasmOpt, ...SHRINK, wasm, "-o", wasm]);
  }
}

/** @param {string} builds */
function forgetOldBuilds(builds) {
  const newestFirst = fs
    .readdirSync(builds)
    .map((name) => join(builds, name))
    .sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs);
  for (const old of newestFirst.slice(KEPT_BUILDS)) fs.rmSync(old, { recursive: true });
}

/**
 * Builds one variant, unless the cache has it. A lean build only segments: it has no editing,
 * exports, scores, tuning or TIFF, which most pages that embed the package never need.
 * @param {Variant} variant
 * @param {"wasm" | "wasm-dev"} profile
 * @param {boolean} [isLean]
 * @returns {string} A folder with cmmh.js, cmmh.d.ts and cmmh_bg.wasm.
 */
export function buildWasm(variant, profile, isLean = false) {
  const builds = join(cache, "wasm");
  const hash = hashOfInputs();
  const finished = join(builds, `${profile}-${variant}${isLean ? "-lean" : ""}-${hash}`);
  if (fs.existsSync(finished)) return finished;

  // Neither an interrupted build, nor one whose sources changed meanwhile, may pass for this one.
  const partial = `${finished}.${process.pid}`;
  compile(variant, profile, isLean, partial);
  if (hashOfInputs() !== hash || fs.existsSync(finished)) return partial;
  fs.renameSync(partial, finished);
  forgetOldBuilds(builds);
  return finished;
}
