// Labelled pictures to tune on.

import { channelOf, object, splitOptions } from "./arguments.js";
import type { Channel, Handle } from "./channel.js";
import type { WasmExample } from "./generated/threads/cmmh.js";
import type { GeneratedScene, Scene } from "./generated/types.js";
import { type LabelOptions, type Labels, listOf, Truth } from "./metrics.js";
import type { SegmentOptions } from "./options.js";
import type { Segmentation } from "./results.js";
import type { Segmenter } from "./segmenter.js";
import { type Source, withSnapshot } from "./source.js";

/** A picture, and one label map of its size or one for each human. */
export interface LabelledPicture extends LabelOptions {
  picture: Source;
  labels: Labels | readonly Labels[];
}

/** A labelled picture, kept at the working size. */
export class Example {
  /** The labels. */
  readonly truth: Truth;
  /** @internal */
  readonly channel: Channel;
  /** @internal */
  readonly handle: Handle<WasmExample>;

  /** @internal */
  constructor(channel: Channel, handle: Handle<WasmExample>, truth: Truth) {
    this.channel = channel;
    this.handle = handle;
    this.truth = truth;
  }

  picture(): Promise<ImageData> {
    return this.channel.call("examplePicture", [this.handle]);
  }

  /** Segments the picture, as a search does. */
  async segment(options?: SegmentOptions): Promise<Segmentation> {
    const [settings, control] = splitOptions(options);
    return this.channel.call("segmentExample", [this.handle, settings], control);
  }

  /** Frees it now, rather than when this object is collected. */
  close(): void {
    this.truth.close();
    this.channel.release(this.handle);
  }
}

/** Reads a labelled picture. Of the options only `workingPixels` counts. */
export async function createExample(
  segmenter: Segmenter,
  given: LabelledPicture,
  options?: SegmentOptions,
): Promise<Example> {
  const channel = channelOf(segmenter);
  const { picture, labels, ignore } = object(given, "the labelled picture") as LabelledPicture;
  const [settings, control] = splitOptions(options);
  const humans = listOf(labels);
  const handle = await withSnapshot(picture, control.signal, (snapshot) =>
    channel.hold("openExample", () => [snapshot, humans, ignore, settings], control),
  );
  const truth = await Truth.of(channel, await channel.hold("exampleTruth", () => [handle]));
  return new Example(channel, handle, truth);
}

/** Stained cells on a slide, or fields from above. Each seed gives another picture. */
export async function generateScene(
  segmenter: Segmenter,
  kind: Scene,
  seed = 0,
): Promise<GeneratedScene> {
  return channelOf(segmenter).call("generateScene", [kind, seed]);
}
