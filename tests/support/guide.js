// The examples of docs/embedding.md.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { root } from "../../scripts/shell.js";

const guide = readFileSync(join(root, "docs/embedding.md"), "utf8");
const blocks = [...guide.matchAll(/^```\w+ (\S+)\r?\n(.*?)^```/gms)];

export const PHOTO = join(root, "www/app/public/samples/coffee.png");

/** The modules that run as they are, and check themselves with `console.assert`. */
export const scripts = blocks.filter(([, tag]) => tag === "run").map(([, , code]) => code);

/** The text of the example that is marked as this file. */
export function example(file) {
  return blocks.find(([, tag]) => tag === `file=${file}`)[2];
}
