// A Python for the benchmark's peers and for CI. Building and `npm test` need none.

import { existsSync } from "node:fs";
import { join } from "node:path";

import { cache, run } from "./shell.js";

/**
 * The interpreter in `PYTHON`, or else one of our own with the given requirements installed.
 * @param {string} requirements The path of a requirements file.
 * @param {string} name Of the environment. Datumaro needs its own, since it brings another OpenCV.
 */
export function pythonWith(requirements, name = "python") {
  if (process.env.PYTHON) return process.env.PYTHON;
  const home = join(cache, name);
  const windows = process.platform === "win32";
  const python = join(home, windows ? "Scripts/python.exe" : "bin/python");
  if (!existsSync(python)) run(windows ? "python" : "python3", ["-m", "venv", home]);
  run(python, [
    "-m",
    "pip",
    "install",
    "--quiet",
    "--disable-pip-version-check",
    "-r",
    requirements,
  ]);
  return python;
}
