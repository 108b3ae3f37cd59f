// Scoring segmentations against labels.

import type { Channel, Handle } from "./channel.js";
import { CmmhError } from "./errors.js";
import type { WasmTruth } from "./generated/threads/cmmh.js";
import { type Control, type SegmentOptions, splitOptions } from "./options.js";
import type { Regions, Size } from "./results.js";
import type { Segmenter } from "./segmenter.js";
import type { Session } from "./session.js";

/**
 * A label map, or its file: one of Berkeley's `.seg` files, or a PNG that is grey, 16-bit, indexed
 * or one colour a region. In scoring, 0 is a label like any other.
 */
export type Labels = Blob | Regions;

/** How well a segmentation agrees with the humans. The first four are means over them. */
export interface Scores {
  /** The probabilistic Rand index, from 0 to 1. Higher is better. */
  pri: number;
  /** The variation of information, in bits. Lower is better. */
  voi: number;
  /** How well the segments cover the humans', from 0 to 1. Higher is better. */
  cov: number;
  /** The boundary displacement error, in pixels. Lower is better. */
  bde: number;
  /** Zickler's error against the closest human, from 0 to 1: the larger of `over` and `under`. */
  zickler: number;
  /** How many of the segmentation's edges lie where that human drew none. */
  over: number;
  /** How many of that human's edges it misses. */
  under: number;
}

/** The maps of Zickler's Figure 1, each from 0 to 255. */
export interface ErrorMaps extends Size {
  /** The index of the closest human, whom the maps compare with. */
  human: number;
  humanEdges: Uint8Array;
  edges: Uint8Array;
  /** The logistic of the distance to the human's edges. */
  humanDistance: Uint8Array;
  /** The logistic of the distance to the segmentation's edges. */
  distance: Uint8Array;
  /** `humanDistance` on the segmentation's edges. */
  over: Uint8Array;
  /** `distance` on the human's edges. */
  under: Uint8Array;
}

/** A picture's human segmentations, prepared for scoring. */
export class Truth {
  readonly width: number;
  readonly height: number;
  /** How many humans there are. */
  readonly count: number;
  readonly #channel: Channel;
  readonly #handle: Handle<WasmTruth>;

  /** @internal */
  static async of(channel: Channel, handle: Handle<WasmTruth>): Promise<Truth> {
    return new Truth(channel, handle, await channel.call("truthFacts", [handle]));
  }

  /** @internal */
  constructor(channel: Channel, handle: Handle<WasmTruth>, facts: Size & { count: number }) {
    this.#channel = channel;
    this.#handle = handle;
    ({ width: this.width, height: this.height, count: this.count } = facts);
  }

  /** One human's segmentation, numbered from 1 in order of first appearance. */
  human(index: number, control?: Control): Promise<Regions> {
    return this.#channel.call("truthHuman", [this.#handle, index], control);
  }

  score(labels: Labels, control?: Control): Promise<Scores> {
    return this.#channel.call("score", [this.#handle, labels], control);
  }

  errorMaps(labels: Labels, control?: Control): Promise<ErrorMaps> {
    return this.#channel.call("errorMaps", [this.#handle, labels], control);
  }

  /** Scores a session's result, without copying its labels out of the worker. */
  async scoreResult(session: Session, options?: SegmentOptions): Promise<Scores> {
    return (await this.#scoreSession(session, options)).scores;
  }

  /** Scores each of a session's hypotheses. */
  async scoreHypotheses(session: Session, options?: SegmentOptions): Promise<Scores[]> {
    const all: Scores[] = [];
    // One call for each, so that other calls need not wait for all of them.
    for (;;) {
      const { scores, layers } = await this.#scoreSession(session, options, all.length);
      if (all.push(scores) === layers) return all;
    }
  }

  /** Frees it now, rather than when this object is collected. */
  close(): void {
    this.#channel.release(this.#handle);
  }

  async #scoreSession(session: Session, options?: SegmentOptions, layer?: number) {
    checkOwner(session, this.#channel);
    const [settings, control] = splitOptions(options);
    const args = [this.#handle, session.handle, settings, layer] as const;
    return this.#channel.call("scoreSession", [...args], control);
  }
}

/** @internal A handle means nothing once it is closed, or to another segmenter's workers. */
export function checkOwner(object: { channel: Channel; handle: Handle }, channel: Channel): void {
  if (object?.channel !== channel) {
    throw new CmmhError("bad-input", "a session or an example must come from the same segmenter");
  }
  if (object.handle.released) {
    throw new CmmhError("closed", "the session or the example has been closed");
  }
}

/** @internal One or several label maps as a list that the caller can no longer change. */
export function listOf(labels: Labels | readonly Labels[]): Labels[] {
  return [labels].flat();
}

/** Prepares one picture's labels: one map, or one for each human. */
export async function createTruth(
  segmenter: Segmenter,
  labels: Labels | readonly Labels[],
  control?: Control,
): Promise<Truth> {
  const { channel } = segmenter;
  const humans = listOf(labels);
  return Truth.of(channel, await channel.hold("openTruth", () => [humans], control));
}

/** Reads a label file. */
export function readLabels(segmenter: Segmenter, file: Blob, control?: Control): Promise<Regions> {
  return segmenter.channel.call("readLabels", [file], control);
}

/**
 * For each label file's name, the index of its picture's name, or −1. The labels of `STEM.jpg` are
 * `STEM.png`, `STEM_N.png`, `STEM.labels.png` and `STEM.seg`.
 */
export function pairLabels(
  segmenter: Segmenter,
  pictures: readonly string[],
  labels: readonly string[],
): Promise<number[]> {
  return segmenter.channel.call("pairLabels", [pictures.map(String), labels.map(String)]);
}
