// npm run bench -- [ROW...] [--pictures DIR] [--count N] [--keep-build]
//
// Prints Markdown tables. A ratio's peer is timed in the same run, on the same pictures.

import { existsSync, readdirSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { root } from "../scripts/shell.js";
import { Bench, median } from "./bench.js";
import { ROWS } from "./rows.js";

/** @typedef {import("./rows.js").Line} Line */

const BSDS = join(root, "../shared/bsds300/images/test");
const SAMPLES = join(root, "www/app/public/samples");

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    pictures: { type: "string", default: existsSync(BSDS) ? BSDS : SAMPLES },
    count: { type: "string", default: "20" },
    "keep-build": { type: "boolean", default: false },
  },
});

/** @param {string} message */
function refuse(message) {
  console.error(message);
  process.exit(2);
}

/** @param {string[][]} rows The first is the heading. */
function printTable([heading, ...rows]) {
  const table = [heading, heading.map(() => "---"), ...rows];
  if (rows.length > 0) console.log(`\n${table.map((row) => `| ${row.join(" | ")} |`).join("\n")}`);
}

/** @param {Line} line */
function figures({ what, measured, against }) {
  if (!against) return [what, measured, "", ""];
  const [figure, target, unit] = against;
  const verdict = target ? `≤ ${target}${unit}: ${figure <= target ? "met" : "**missed**"}` : "";
  return [what, measured, `${Number(figure.toPrecision(3))}${unit}`, verdict];
}

/**
 * How long each stage took. The last also has the labels' way to the caller.
 * @param {import("./bench.js").Timing} timing
 */
function durations({ ms, stages }) {
  /** @type {Record<string, number>} */
  const spent = {};
  stages.forEach(({ stage, elapsed }, i) => {
    spent[stage] = (spent[stage] ?? 0) + (stages[i + 1]?.elapsed ?? ms) - elapsed;
  });
  return { input: stages[0].elapsed, ...spent };
}

/** @param {Line[]} lines */
function printStages(lines) {
  /** @type {{ what: string, runs: Record<string, number>[] }[]} */
  const timed = lines.flatMap(({ what, timings }) =>
    timings ? [{ what, runs: timings.map(durations) }] : [],
  );
  const stages = [...new Set(timed.flatMap(({ runs }) => Object.keys(runs[0])))];
  const rows = timed.map(({ what, runs }) => [
    what,
    ...stages.map((stage) => median(runs.map((spent) => spent[stage] ?? 0)).toFixed(1)),
  ]);
  printTable([["median ms", ...stages], ...rows]);
}

const unknown = positionals.find((name) => !(name in ROWS));
if (unknown) refuse(`There is no row ${unknown}. The rows are ${Object.keys(ROWS).join(", ")}.`);

const folder = resolve(process.env.INIT_CWD ?? ".", flags.pictures);
const pictures = (existsSync(folder) ? readdirSync(folder) : [])
  .filter((name) => /(?<!\.labels)\.(jpe?g|png)$/i.test(name))
  .sort()
  .slice(0, Number(flags.count))
  .map((name) => join(folder, name));
if (pictures.length === 0) refuse(`There are no JPEG or PNG pictures to time in ${folder}.`);

const bench = new Bench(pictures, flags["keep-build"]);
const lines = [];
try {
  for (const [name, row] of Object.entries(ROWS)) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    console.error(`Timing ${name}`);
    lines.push(...(await row(bench)));
  }
} finally {
  await bench.close();
  console.log(
    `\nMedians of ${pictures.length} pictures, on ${cpus().length} × ${cpus()[0].model}.`,
  );
  printTable([["what", "measured", "figure", "target"], ...lines.map(figures)]);
  printStages(lines);
}
