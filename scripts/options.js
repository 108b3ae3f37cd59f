// Writes the options' TypeScript from their declarations in Rust, by asking the built wasm.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/**
 * @typedef {object} Spec
 * @property {string} name
 * @property {string} doc
 * @property {{ type: string, values?: string[], min?: number, max?: number }} kind
 */

/** @param {string[]} values */
const union = (values) => values.map((value) => JSON.stringify(value)).join(" | ");

/** @param {Spec} spec */
function property({ name, doc, kind }) {
  const type = kind.values ? union(kind.values) : kind.type === "flag" ? "boolean" : "number";
  const range = kind.type === "number" ? ` From ${kind.min} to ${kind.max}.` : "";
  return `  /** ${doc.trim()}${range} */\n  ${name}: ${type};`;
}

/** @param {string} generated The folder that holds the bound wasm, and gets options.ts. */
export async function writeOptions(generated) {
  const wasm = await import(pathToFileURL(join(generated, "plain/cmmh.js")).href);
  wasm.initSync({ module: readFileSync(join(generated, "plain/cmmh_bg.wasm")) });
  /** @type {Spec[]} */
  const specs = wasm.optionSpecs();
  /** @type {[string, object][]} */
  const entries = Object.entries(wasm.presets());
  const presets = Object.fromEntries(
    entries.map(([name, values]) => [name, { ...values, preset: undefined }]),
  );

  const source = `// Written by scripts/options.js from the options' declarations in Rust.

import type { OptionSpec } from "../options.js";

export type Preset = ${union(Object.keys(presets))};

/** A value for every option. */
export interface Settings {
${specs.map(property).join("\n")}
}

/** Every option's range and description. */
export const optionSpecs: readonly OptionSpec[] = ${JSON.stringify(specs, null, 2)};

/** Each preset's values. */
export const presets: Readonly<Record<Preset, Readonly<Settings>>> = ${JSON.stringify(presets, null, 2)};

export const MAX_PICTURE_PIXELS = ${wasm.maxPicturePixels()};
`;
  writeFileSync(join(generated, "options.ts"), source);
}
