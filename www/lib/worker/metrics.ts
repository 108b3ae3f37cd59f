// The calls behind `Truth`.

import type { WasmSession, WasmTruth } from "../generated/threads/cmmh.js";
import type { ErrorMaps, Labels, Scores } from "../metrics.js";
import type { Options } from "../options.js";
import type { Regions, Size } from "../results.js";
import { readFile } from "./picture.js";
import { inSlices, prepare, wasm } from "./runtime.js";

function readable(labels: Labels): Promise<Uint8Array> | Regions {
  return labels instanceof Blob ? readFile(labels) : labels;
}

/** Label maps as the crate takes them: each file as its bytes. */
export async function humansOf(humans: readonly Labels[]): Promise<unknown[]> {
  return Promise.all(humans.map(async (human) => readable(human)));
}

export const calls = {
  readLabels: async (file: Blob) => wasm.readLabels(await readable(file)) as Regions,

  pairLabels: (pictures: string[], labels: string[]) => [...wasm.pairLabels(pictures, labels)],

  openTruth: async (humans: readonly Labels[]) => new wasm.WasmTruth(await humansOf(humans)),

  truthFacts: (truth: WasmTruth) => truth.facts() as Size & { count: number },

  truthHuman: (truth: WasmTruth, index: number) => truth.human(index) as Regions,

  score: async (truth: WasmTruth, labels: Labels) => truth.score(await readable(labels)) as Scores,

  errorMaps: async (truth: WasmTruth, labels: Labels) =>
    truth.errorMaps(await readable(labels)) as ErrorMaps,

  async scoreSession(truth: WasmTruth, session: WasmSession, options: Options, layer?: number) {
    await prepare(options);
    return inSlices(
      () => truth.scoreSession(session, options, layer) as { scores: Scores; layers: number },
    );
  },
};
