// npm run lint -- [CHECK...]

import { pythonWith } from "./python.js";
import { run, runSteps } from "./shell.js";
import { cargoWasm } from "./wasm.js";

/** @param {string} command A program from node_modules, and its arguments. */
const tool = (command) => run("npm", ["exec", "--no", "--", ...command.split(" ")]);

const DENY = ["--", "--deny=warnings"];

runSteps({
  rustfmt: () => run("cargo", ["fmt", "--all", "--check"]),
  clippy: () => run("cargo", ["clippy", "--locked", "--all-targets", ...DENY]),
  "clippy-bind": () =>
    run("cargo", ["clippy", "--locked", "--package=bind", "--profile=tool", ...DENY]),
  "clippy-wasm": () =>
    cargoWasm("plain", ["clippy", "--lib", "--test=wasm", "--profile=wasm", ...DENY]),
  prettier: () => tool("prettier --check ."),
  eslint: () => tool("eslint --max-warnings=0 ."),
  tsc() {
    // The types of the options and the bindings are made by the build.
    run(process.execPath, ["scripts/build.js", "--package-only"]);
    for (const project of [".", "www/site", "scripts"]) tool(`tsc --project ${project}`);
  },
  python() {
    const python = pythonWith(".ci/requirements.txt");
    run(python, ["-m", "ruff", "check"]);
    run(python, ["-m", "ruff", "format", "--check"]);
    // Each folder's scripts import one another by their bare names.
    for (const source of ["model", "benches/peers.py", "benches/files", "benches/tuning"]) {
      run(python, ["-m", "mypy", "--ignore-missing-imports", "--disallow-untyped-defs", source]);
    }
  },
});
