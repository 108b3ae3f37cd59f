// Scoring segmentations against labels.

import { blob, channelOf, controlOf, handleOf, list, object, splitOptions } from "./arguments.js";
import type { Channel, Handle } from "./channel.js";
import type { WasmTruth } from "./generated/threads/cmmh.js";
import type { ErrorMaps, Scores, TruthFacts } from "./generated/types.js";
import type { Control, SegmentOptions } from "./options.js";
import type { Regions } from "./results.js";
import type { Segmenter } from "./segmenter.js";
import type { Session } from "./session.js";

/**
 * A label map, or its file: one of Berkeley's `.seg` files, or a PNG that is grey, 16-bit, indexed
 * or one colour a region. In scoring, 0 is a label like any other.
 */
export type Labels = Blob | Regions;

/** How labels are read. */
export interface LabelOptions {
  /** The label of void pixels, which count in no score: 255 in Pascal VOC. */
  ignore?: number;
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
  constructor(channel: Channel, handle: Handle<WasmTruth>, facts: TruthFacts) {
    this.#channel = channel;
    this.#handle = handle;
    ({ width: this.width, height: this.height, count: this.count } = facts);
  }

  /** One human's segmentation, numbered from 1 in order of first appearance. Void is 0. */
  async human(index: number, control?: Control): Promise<Regions> {
    return this.#channel.call("truthHuman", [this.#handle, index], controlOf(control));
  }

  async score(labels: Labels, control?: Control): Promise<Scores> {
    return this.#channel.call("score", [this.#handle, labels], controlOf(control));
  }

  async errorMaps(labels: Labels, control?: Control): Promise<ErrorMaps> {
    return this.#channel.call("errorMaps", [this.#handle, labels], controlOf(control));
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
    const [settings, control] = splitOptions(options);
    const args = [
      this.#handle,
      handleOf(session, "session", this.#channel),
      settings,
      layer,
    ] as const;
    return this.#channel.call("scoreSession", [...args], control);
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
  options?: LabelOptions & Control,
): Promise<Truth> {
  const channel = channelOf(segmenter);
  const { ignore, ...control } = object(options, "the options");
  const humans = listOf(labels);
  const handle = await channel.hold("openTruth", () => [humans, ignore], controlOf(control));
  return Truth.of(channel, handle);
}

/** Reads a label file. */
export async function readLabels(
  segmenter: Segmenter,
  file: Blob,
  control?: Control,
): Promise<Regions> {
  return channelOf(segmenter).call("readLabels", [file], controlOf(control));
}

/** A label map as a 16-bit PNG. */
export async function writeLabels(segmenter: Segmenter, labels: Regions): Promise<Blob> {
  const png = await channelOf(segmenter).call("writeLabels", [labels]);
  return new Blob([png as Uint8Array<ArrayBuffer>], { type: "image/png" });
}

/**
 * For each label file's name, the index of its picture's name, or −1. The labels of `STEM.jpg` are
 * `STEM.png`, `STEM_N.png`, `STEM.labels.png` and `STEM.seg`.
 */
export async function pairLabels(
  segmenter: Segmenter,
  pictures: readonly string[],
  labels: readonly string[],
): Promise<number[]> {
  const names = (given: readonly string[]) => list(given, "the names").map(String);
  return channelOf(segmenter).call("pairLabels", [names(pictures), names(labels)]);
}

/**
 * Tells labels from pictures in a mix of both. For each of `files` it gives the picture whose labels
 * it is, from among the other files and the `known` pictures, or nothing. Such a file is named as
 * {@link pairLabels} says, has its picture's size, and looks like labels and not like a photograph.
 */
export async function findLabels(
  segmenter: Segmenter,
  files: readonly File[],
  known: readonly File[] = [],
): Promise<(File | undefined)[]> {
  const all = [...list(files, "the files"), ...list(known, "the known pictures")];
  all.forEach((file) => blob(file, "each file"));
  const owners = await channelOf(segmenter).call("findLabels", [all, files.length]);
  return owners.map((index) => all[index]);
}
