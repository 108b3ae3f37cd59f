// The calls behind `Truth` and label files.

import type { WasmSession, WasmTruth } from "../generated/threads/cmmh.js";
import type { Labels } from "../metrics.js";
import type { Options } from "../options.js";
import type { Regions } from "../results.js";
import { readFile } from "./picture.js";
import { compute, wasm } from "./runtime.js";

/** Labels as the crate takes them: a file as its bytes. */
async function readable(labels: Labels): Promise<Uint8Array | Regions> {
  return labels instanceof Blob ? readFile(labels) : labels;
}

export async function readLabels(file: Blob) {
  return wasm.readLabels(await readable(file));
}

export function writeLabels(labels: Regions) {
  return wasm.writeLabels(labels);
}

export function pairLabels(pictures: string[], labels: string[]) {
  return [...wasm.pairLabels(pictures, labels)];
}

/** For each of the first `count` files, the index of the picture whose labels it is, or −1. */
export async function findLabels(files: File[], count: number) {
  const owners = [...wasm.pairAmong(files.map(({ name }) => String(name)))].slice(0, count);
  // A file that cannot be read is no label map, and gets its error when it is opened.
  const bytesOf = (index: number) => readFile(files[index]).catch(() => new Uint8Array());
  for (const [index, owner] of owners.entries()) {
    if (owner >= 0 && !wasm.couldLabel(await bytesOf(index), await bytesOf(owner)))
      owners[index] = -1;
  }
  return owners;
}

export async function openTruth(humans: readonly Labels[], ignore: number | undefined) {
  return new wasm.WasmTruth(await Promise.all(humans.map(readable)), ignore);
}

export function truthFacts(truth: WasmTruth) {
  return truth.facts();
}

export function truthHuman(truth: WasmTruth, index: number) {
  return truth.human(index);
}

export async function score(truth: WasmTruth, labels: Labels) {
  return truth.score(await readable(labels));
}

export async function errorMaps(truth: WasmTruth, labels: Labels) {
  return truth.errorMaps(await readable(labels));
}

export function scoreSession(
  truth: WasmTruth,
  session: WasmSession,
  options: Options,
  layer?: number,
) {
  return compute(() => truth.scoreSession(session, options, layer));
}
