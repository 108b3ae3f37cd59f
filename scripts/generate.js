// Writes the package's TypeScript from the declarations in Rust, as the built wasm has them.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import ts from "typescript";

/** @typedef {import("../www/lib/generated/types.js").Declarations} Declarations */

const NOTICE = "// Written by scripts/generate.js from the declarations in Rust.\n\n";

/** @param {unknown} value */
const literal = (value) => JSON.stringify(value, null, 2);

/** @param {string[]} values */
const union = (values) => values.map(literal).join(" | ");

/**
 * The types in wasm-bindgen's declarations, without its functions and classes. They become part of
 * the package's own typings.
 * @param {string} file
 */
function typesIn(file) {
  const source = ts.createSourceFile(
    file,
    readFileSync(file, "utf8"),
    ts.ScriptTarget.Latest,
    true,
  );
  const isType = (/** @type {ts.Statement} */ statement) =>
    (ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement)) &&
    !statement.name.text.includes("Init");
  const kept = source.statements.filter((one) => isType(one) || ts.isImportDeclaration(one));
  const texts = kept.map((statement) => statement.getFullText().replace(/\/\* .*\*\/\n/g, ""));
  return texts.join("").replace('"../../', '"../').trimStart();
}

/** @param {Declarations["options"][number]} spec */
function property({ name, doc, kind }) {
  const type =
    kind.type === "choice" ? union(kind.values) : kind.type === "flag" ? "boolean" : "number";
  const range = kind.type === "number" ? ` From ${kind.min} to ${kind.max}.` : "";
  return `  /** ${doc}${range} */\n  ${name}: ${type};`;
}

/** @param {Declarations} declarations */
function constants({ options, presets, formats, maxPicturePixels }) {
  const formatsThat = (/** @type {(spec: Declarations["formats"][number]) => boolean} */ wanted) =>
    union(formats.filter(wanted).map(({ name }) => name));
  const values = presets.map(([, { preset, ...settings }]) => [preset, settings]);
  const docs = presets.map(([doc, { preset }]) => [preset, doc]);
  return `import type { OptionSpec } from "../options.js";
import type { FormatSpec, Preset } from "./types.js";

/** A value for every option. */
export interface Settings {
${options.map(property).join("\n")}
}

/** Every option's range and description. */
export const optionSpecs: readonly OptionSpec[] = ${literal(options)};

/** Each preset's values. */
export const presets: Readonly<Record<Preset, Readonly<Settings>>> = ${literal(Object.fromEntries(values))};

/** What each preset is, in a sentence. */
export const presetDocs: Readonly<Record<Preset, string>> = ${literal(Object.fromEntries(docs))};

/** Every format that can be exported. */
export const formatSpecs: readonly FormatSpec[] = ${literal(formats)};

/** The files that a result can be. */
export type ResultFormat = ${formatsThat((spec) => spec.takesSegments)};

/** The files that a picture's objects can be. */
export type ObjectsFormat = ${formatsThat((spec) => spec.takesObjects)};

/** The files that a selection can be. */
export type SelectionFormat = ${formatsThat((spec) => spec.needsSelection)};

export const MAX_PICTURE_PIXELS = ${maxPicturePixels};
`;
}

/** @param {string} generated The folder that holds the bound wasm, and gets the TypeScript. */
export async function writeTypeScript(generated) {
  const wasm = await import(pathToFileURL(join(generated, "plain/cmmh.js")).href);
  wasm.initSync({ module: readFileSync(join(generated, "plain/cmmh_bg.wasm")) });
  writeFileSync(join(generated, "types.ts"), NOTICE + typesIn(join(generated, "plain/cmmh.d.ts")));
  writeFileSync(join(generated, "declarations.ts"), NOTICE + constants(wasm.declarations()));
}
