// Finds or installs what builds the wasm: a Rust with the wasm32 target and the standard
// library's source, and the test runner that matches Cargo.lock.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { ask, cache, root, run } from "./shell.js";

export const TARGET = "wasm32-unknown-unknown";

/** Has rustup add the target and the source, unless this Rust has them. */
export function installWasmTarget() {
  const sysroot = ask("rustc", ["--print", "sysroot"]);
  if (!sysroot) throw new Error("The build needs Rust. Install it from https://rustup.rs.");
  const has = (/** @type {string} */ part) => existsSync(join(sysroot, "lib/rustlib", part));
  if (!has(TARGET)) run("rustup", ["target", "add", TARGET]);
  if (!has("src/rust/library")) run("rustup", ["component", "add", "rust-src"]);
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
    env: { ...process.env, CARGO_PROFILE_DEV_DEBUG: "false" },
  });
  return cached;
}
