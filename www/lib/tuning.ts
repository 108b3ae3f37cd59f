// Learning options from labelled pictures, by Zickler's genetic algorithm.

import { channelOf, controlOf, handleOf, list, object, only, splitOptions } from "./arguments.js";
import type { Channel, Handle } from "./channel.js";
import type { WasmTuner } from "./generated/threads/cmmh.js";
import type {
  Generation,
  TunerFacts,
  TuningSettings as SearchSettings,
} from "./generated/types.js";
import type { Options, Settings } from "./options.js";
import type { Segmenter } from "./segmenter.js";
import type { Example } from "./tuning-example.js";
import { shortened } from "./tuning-parameters.js";

/** How a search runs. The defaults are the paper's. */
export interface TuningSettings extends Omit<SearchSettings, "vary"> {
  /** The options to set out from: the baseline. By default the preset `default`. */
  start?: Options;
  /** The options to tune. By default those of {@link usuallyTuned}. */
  vary?: readonly (keyof Settings)[];
  /** The share of the examples that is scored but not trained on. By default 0.25. */
  holdBack?: number;
}

/** How a caller follows and stops a search. */
export interface TuningControl {
  /** Aborting rejects at once with the code `cancelled`. Nothing is lost: `run` carries on. */
  signal?: AbortSignal;
  onGeneration?: (generation: Generation) => void;
  /** Hears what share of the next generation is done, when that takes a while. */
  onProgress?: (share: number) => void;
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
  /** The settings from which replaced workers would set the search up again. */
  readonly #settings: Pick<TuningSettings, "generations">;

  /** @internal */
  constructor(channel: Channel, handle: Handle<WasmTuner>, facts: TunerFacts, settings: object) {
    this.#settings = settings;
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
  async run(control?: TuningControl): Promise<Options> {
    const { signal, onGeneration, onProgress } = only(
      control,
      ["signal", "onGeneration", "onProgress"],
      "a run's options",
    );
    while (!this.#finished) {
      // Asking by index fetches a generation whose call was aborted just as it ended, and has
      // workers that were replaced catch up.
      const index = this.#history.length;
      const step = await this.#channel.call(
        "advanceTuner",
        [this.#handle, index],
        controlOf({ signal }),
      );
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

  /** Changes how many generations there are to be. With more, `run` takes a finished search further. */
  async setGenerations(generations: number): Promise<void> {
    const isFinished = await this.#channel.call("setGenerations", [this.#handle, generations]);
    this.#settings.generations = generations;
    this.#finished = isFinished && (this.#finished || this.#history.length > generations);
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
  given?: TuningSettings,
): Promise<Tuning> {
  const channel = channelOf(segmenter);
  const { start, holdBack = 0.25, ...settings } = object(given, "the tuning settings");
  const handles = list(examples, "the examples").map((one) => handleOf(one, "example", channel));
  const args = [splitOptions(start)[0], holdBack, settings, ...handles] as const;
  const handle = await channel.hold("openTuner", () => [...args]);
  return new Tuning(channel, handle, await channel.call("tunerFacts", [handle]), settings);
}

/** The options that a search from `start` varies unless it is told otherwise. */
export async function usuallyTuned(
  segmenter: Segmenter,
  start: Options,
): Promise<(keyof Settings)[]> {
  return channelOf(segmenter).call("usuallyTuned", [splitOptions(start)[0]]);
}
