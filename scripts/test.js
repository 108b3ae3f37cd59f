// npm test -- [SUITE...]
//
// With no name it runs all but `extra`, which needs what .ci/run installs.

import { join } from "node:path";

import { filesIn, root, run, runSteps } from "./shell.js";
import { TARGET } from "./toolchain.js";
import { cargoWasm } from "./wasm.js";

/** @param {string} folder */
function testBuilt(folder) {
  run(process.execPath, ["scripts/build.js"]);
  const files = filesIn(join(root, folder)).filter((name) => name.endsWith(".test.js"));
  // One file at a time, since each browser uses every core.
  const flags = ["--test", "--test-concurrency=1", "--test-reporter=spec"];
  run(process.execPath, [...flags, ...files.map((name) => join(folder, name))]);
}

const runner = JSON.stringify([process.execPath, join(root, "scripts/wasm-test-runner.js")]);

const USUAL = {
  rust: () => run("cargo", ["test", "--locked"]),
  // In the profile of the package's own build, whose dependencies then serve both.
  wasm: () =>
    cargoWasm("plain", [
      "test",
      "--test=wasm",
      "--profile=wasm",
      `--config=target.${TARGET}.runner=${runner}`,
    ]),
  browser: () => testBuilt("tests/browser"),
};

runSteps({ ...USUAL, extra: () => testBuilt("tests/extra") }, Object.keys(USUAL));
