// Learning options from labelled pictures, by Zickler's genetic algorithm.

import type { Channel, Handle } from "./channel.js";
import type { WasmTuner } from "./generated/threads/cmmh.js";
import { checkOwner } from "./metrics.js";
import type { Options, Settings } from "./options.js";
import type { Segmenter } from "./segmenter.js";
import type { Example } from "./tuning-example.js";
import { shortened } from "./tuning-parameters.js";

/** `fitness` is 1 minus Zickler's error. Only of `voi` is less better. */
export type Objective = "fitness" | "cov" | "pri" | "voi";

/** How a search runs. The defaults are the paper's. */
export interface TuningSettings {
  /** The options to set out from: the baseline. By default the preset `default`. */
  start?: Options;
  /** By default `fitness`. */
  objective?: Objective;
  /** The options to tune. By default those of {@link usuallyTuned}. */
  vary?: readonly (keyof Settings)[];
  /** The share of the examples that is scored but not trained on. By default 0.25. */
  holdBack?: number;
  /** How many individuals survive each generation. By default 8. */
  population?: number;
  /** Children in each generation, as a share of the population. By default 0.8. */
  crossover?: number;
  /** Mutants in each generation, as a share of the population. By default 0.8. */
  mutation?: number;
  /** How many generations follow the first, random one. By default 30. */
  generations?: number;
  /** A training score that is good enough to stop at. */
  target?: number;
  /** The same seed gives the same search, on any number of threads. By default 1. */
  seed?: number;
}

/** Where a search stands after one generation. A held-back score is null if nothing is. */
export interface Generation {
  /** 0 is the first, random population. */
  index: number;
  /** The best options so far, which the training examples alone choose. */
  best: Options;
  training: number;
  heldBack: number | null;
  /** The training score of every survivor, best first. */
  population: number[];
  baselineTraining: number;
  baselineHeldBack: number | null;
  /** How many distinct settings have been scored so far. */
  evaluations: number;
}

/** How a caller follows and stops a search. */
export interface TuningControl {
  /** Aborting rejects at once with the code `cancelled`. Nothing is lost: `run` carries on. */
  signal?: AbortSignal;
  onGeneration?: (generation: Generation) => void;
  /** Hears what share of the next generation is done, when that takes a while. */
  onProgress?: (share: number) => void;
}

interface Facts {
  varied: (keyof Settings)[];
  heldBack: boolean[];
}

/** A search. It can be stopped and taken up again, and ends the same. */
export class Tuning {
  /** The options that vary. */
  readonly varied: readonly (keyof Settings)[];
  /** For each example, whether it is held back. */
  readonly heldBack: readonly boolean[];
  readonly #channel: Channel;
  readonly #handle: Handle<WasmTuner>;
  #history: readonly Generation[] = [];
  #finished = false;

  /** @internal */
  constructor(channel: Channel, handle: Handle<WasmTuner>, facts: Facts) {
    this.#channel = channel;
    this.#handle = handle;
    ({ varied: this.varied, heldBack: this.heldBack } = facts);
  }

  /** The generations so far. */
  get history(): readonly Generation[] {
    return this.#history;
  }

  /** The best options so far, once the first generation has run. */
  get best(): Options | undefined {
    return this.#history.at(-1)?.best;
  }

  /** Whether the last generation has run, or the target has been reached. */
  get finished(): boolean {
    return this.#finished;
  }

  /** Runs the search to its end, and gives the best options. Other calls are answered meanwhile. */
  async run({ signal, onGeneration, onProgress }: TuningControl = {}): Promise<Options> {
    while (!this.#finished) {
      // Asking by index fetches a generation whose call was aborted just as it ended, and has
      // workers that were replaced catch up.
      const index = this.#history.length;
      const step = await this.#channel.call("advanceTuner", [this.#handle, index], { signal });
      if (!step.generation) {
        onProgress?.(step.share);
      } else if (index === this.#history.length) {
        const generation = { ...step.generation, best: shortened(step.generation.best) };
        this.#history = [...this.#history, generation];
        this.#finished = step.isLast;
        onGeneration?.(generation);
      }
    }
    return this.best!;
  }

  /** Frees it now, rather than when this object is collected. The history stays. */
  close(): void {
    this.#channel.release(this.#handle);
  }
}

/**
 * Sets up a search. Nothing is segmented until `run`.
 *
 * ```js
 * const examples = await Promise.all(pairs.map((pair) => createExample(segmenter, pair)));
 * const tuning = await createTuning(segmenter, examples, { start: { preset: "felzenszwalb" } });
 * const result = await segmenter.segment(picture, await tuning.run());
 * ```
 */
export async function createTuning(
  segmenter: Segmenter,
  examples: readonly Example[],
  { start = {}, holdBack = 0.25, ...settings }: TuningSettings = {},
): Promise<Tuning> {
  const { channel } = segmenter;
  examples.forEach((example) => checkOwner(example, channel));
  const handles = examples.map((example) => example.handle);
  const args = [{ ...start }, Number(holdBack), JSON.stringify(settings), ...handles] as const;
  const handle = await channel.hold("openTuner", () => [...args]);
  return new Tuning(channel, handle, await channel.call("tunerFacts", [handle]));
}

/** The options that a search from `start` varies unless it is told otherwise. */
export function usuallyTuned(segmenter: Segmenter, start: Options): Promise<(keyof Settings)[]> {
  return segmenter.channel.call("usuallyTuned", [start]);
}
