// The calls behind parameter files, `Example` and `Tuning`.

import type { WasmExample, WasmTuner } from "../generated/threads/cmmh.js";
import type { Scene } from "../generated/types.js";
import type { Labels } from "../metrics.js";
import type { Options } from "../options.js";
import type { Snapshot } from "../source.js";
import { openTruth } from "./metrics.js";
import { pictureOf, readFile } from "./picture.js";
import { compute, using, wasm } from "./runtime.js";

/** A search gives way this often, so that other calls are answered while it runs. */
const SLICE_MS = 250;

export async function readParameters(file: Blob) {
  return wasm.readParameters(await readFile(file));
}

export function writeParameters(options: Options) {
  return wasm.writeParameters(options);
}

export function usuallyTuned(options: Options) {
  return wasm.usuallyTuned(options);
}

export function generateScene(kind: Scene, seed: number) {
  return wasm.generateScene(kind, seed);
}

export async function openExample(
  snapshot: Snapshot,
  labels: readonly Labels[],
  ignore: number | undefined,
  options: Options,
) {
  return using(
    await openTruth(labels, ignore),
    async (truth) => new wasm.WasmExample(await pictureOf(snapshot), truth, options),
  );
}

export function examplePicture(example: WasmExample) {
  return example.picture();
}

export function exampleTruth(example: WasmExample) {
  return example.truth();
}

export function segmentExample(example: WasmExample, options: Options) {
  return compute(() => example.segment(options));
}

export function openTuner(
  start: Options,
  holdBack: number,
  settings: object,
  ...examples: WasmExample[]
) {
  const shared = examples.map((example) => example.share());
  return new wasm.WasmTuner(shared, Number(holdBack), start, settings);
}

export function tunerFacts(tuner: WasmTuner) {
  return tuner.facts();
}

export function setGenerations(tuner: WasmTuner, generations: number) {
  return tuner.setGenerations(generations);
}

export function advanceTuner(tuner: WasmTuner, index: number) {
  return compute(() => tuner.advance(index, SLICE_MS));
}
