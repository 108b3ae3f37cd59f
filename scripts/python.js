// A Python for the benchmark's peers and for CI. Building and `npm test` need none.

import { existsSync } from "node:fs";
import { join } from "node:path";

import { cache, run } from "./shell.js";

/**
 * The interpreter in `PYTHON`, or else one of our own with the given requirements installed.
 * @param {string[]} requirements Paths of requirements files.
 */
export function pythonWith(...requirements) {
  if (process.env.PYTHON) return process.env.PYTHON;
  const home = join(cache, "python");
  const windows = process.platform === "win32";
  const python = join(home, windows ? "Scripts/python.exe" : "bin/python");
  if (!existsSync(python)) run(windows ? "python" : "python3", ["-m", "venv", home]);
  const files = requirements.flatMap((file) => ["-r", file]);
  run(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", ...files]);
  return python;
}
