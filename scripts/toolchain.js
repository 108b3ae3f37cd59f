// Finds or installs what builds the wasm: a Rust with the wasm32 target and the standard
// library's source, and the test runner that matches Cargo.lock.

import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";

import which from "which";

import { ask, cache, root, run } from "./shell.js";

export const TARGET = "wasm32-unknown-unknown";

/** The oldest release for which conda-forge has both the target and the source. */
const CONDA_RUST = "1.96.0";

/** @param {string} rustc */
function canBuildWasm(rustc) {
  const sysroot = ask(rustc, ["--print", "sysroot"]);
  const has = (/** @type {string} */ part) => existsSync(`${sysroot}/lib/rustlib/${part}`);
  return sysroot !== undefined && has(TARGET) && has("src/rust/library");
}

function addWithRustup() {
  if (!which.sync("rustup", { nothrow: true })) return false;
  console.log(`Asking rustup for ${TARGET} and rust-src`);
  ask("rustup", ["target", "add", TARGET]);
  ask("rustup", ["component", "add", "rust-src"]);
  return canBuildWasm("rustc");
}

/**
 * Installs conda-forge packages in a folder of their own.
 * @param {string} prefix
 * @param {string[]} packages
 * @returns {boolean} False if there is no conda client.
 */
export function installWithConda(prefix, packages) {
  const conda = ["micromamba", "mamba", "conda"].find((name) =>
    which.sync(name, { nothrow: true }),
  );
  if (conda) run(conda, ["create", "-q", "-y", "-p", prefix, "-c", "conda-forge", ...packages]);
  return conda !== undefined;
}

/** @returns {NodeJS.ProcessEnv} An environment whose `cargo` can build the wasm. */
export function wasmEnvironment() {
  if (canBuildWasm("rustc")) return process.env;

  const prefix = join(cache, `rust-${CONDA_RUST}`);
  const bin = join(prefix, "bin");
  if (!canBuildWasm(join(bin, "rustc"))) {
    if (addWithRustup()) return process.env;
    const packages = ["rust", "rust-src", `rust-std-${TARGET}`].map((p) => `${p}=${CONDA_RUST}`);
    if (!installWithConda(prefix, packages)) {
      throw new Error(
        `The build needs Rust with the ${TARGET} target and rust-src. ` +
          "Install rustup (https://rustup.rs) or micromamba, and it will fetch them.",
      );
    }
  }
  return { ...process.env, PATH: bin + delimiter + process.env.PATH };
}

/** The path of wasm-bindgen's test runner. */
export function wasmTestRunner() {
  const program = "wasm-bindgen-test-runner";
  const lock = readFileSync(join(root, "Cargo.lock"), "utf8");
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)?.[1];
  const prefix = join(cache, `wasm-bindgen-${version}`);
  const cached = join(prefix, "bin", program);

  const found = [cached, program].find((path) => ask(path, ["--version"])?.endsWith(` ${version}`));
  if (found) return found;
  // Unoptimised it builds in a third of the time, and still binds our module in seconds.
  const crate = `wasm-bindgen-cli@${version}`;
  run("cargo", ["install", "--locked", "--debug", "--root", prefix, crate], {
    env: { ...wasmEnvironment(), CARGO_PROFILE_DEV_DEBUG: "false" },
  });
  return cached;
}
