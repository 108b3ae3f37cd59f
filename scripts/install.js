// Installs the npm dependencies if they are missing or older than the lock file. It runs before
// they exist, so it imports none of them.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { root, run } from "./shell.js";

const lock = createHash("sha256")
  .update(readFileSync(join(root, "package-lock.json")))
  .digest("hex");
const stamp = join(root, "node_modules", ".installed-lock");

if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== lock) {
  // Without the flag, `prepare` would build the package a second time.
  run("npm", ["ci", "--ignore-scripts", "--include=dev", "--loglevel=error"]);
  writeFileSync(stamp, lock);
}
