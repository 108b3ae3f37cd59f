// The calls behind parameter files, `Example` and `Tuning`.

import type { WasmExample, WasmTuner } from "../generated/threads/cmmh.js";
import type { Labels } from "../metrics.js";
import type { Options, Settings } from "../options.js";
import type { Segmentation } from "../results.js";
import type { Snapshot } from "../source.js";
import type { Generation } from "../tuning.js";
import type { GeneratedScene } from "../tuning-example.js";
import { humansOf } from "./metrics.js";
import { pictureOf, readFile } from "./picture.js";
import { prepare, wasm } from "./runtime.js";

/** A search gives way this often, so that other calls are answered while it runs. */
const SLICE_MS = 250;

export interface Advance {
  generation?: Generation;
  /** How much of that generation is done. */
  share: number;
  isLast: boolean;
}

export const calls = {
  readParameters: async (file: Blob) => wasm.readParameters(await readFile(file)) as Options,

  writeParameters: (options: Options) => wasm.writeParameters(options),

  usuallyTuned: (options: Options) => wasm.usuallyTuned(options) as (keyof Settings)[],

  generateScene: (kind: string, seed: number) => wasm.generateScene(kind, seed) as GeneratedScene,

  async openExample(snapshot: Snapshot, labels: readonly Labels[], options: Options) {
    const humans = await humansOf(labels);
    return new wasm.WasmExample(await pictureOf(snapshot), humans, options);
  },

  examplePicture: (example: WasmExample) => example.picture(),

  exampleTruth: (example: WasmExample) => example.truth(),

  async segmentExample(example: WasmExample, options: Options) {
    await prepare(options);
    return example.segment(options) as Segmentation;
  },

  async openTuner(start: Options, holdBack: number, settings: string, ...examples: WasmExample[]) {
    await prepare(start);
    const shared = examples.map((example) => example.share());
    return new wasm.WasmTuner(shared, holdBack, start, settings);
  },

  tunerFacts: (tuner: WasmTuner) =>
    tuner.facts() as { varied: (keyof Settings)[]; heldBack: boolean[] },

  advanceTuner: (tuner: WasmTuner, index: number) => tuner.advance(index, SLICE_MS) as Advance,
};
