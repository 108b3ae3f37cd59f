import { controlOf, object, splitOptions } from "./arguments.js";
import { type Channel, type Handle, segmenting } from "./channel.js";
import type { CmmhError } from "./errors.js";
import type { WasmSession } from "./generated/threads/cmmh.js";
import type { PictureFacts } from "./generated/types.js";
import type { Control, Options, SegmentOptions } from "./options.js";
import type * as Results from "./results.js";

/** The methods of the crate's session that take options first, with their other parameters. */
type Stages = {
  [
    Name in keyof WasmSession as WasmSession[Name] extends (
      options: Options,
      ...rest: never
    ) => object
      ? Name & string
      : never
  ]: WasmSession[Name] extends (options: Options, ...rest: infer Rest) => infer Result
    ? { rest: Rest; result: Result }
    : never;
};

/** Which part of a picture to show, and how large. */
export interface ViewOptions extends Control {
  /** In the picture's pixels. By default all of it. */
  box?: Results.Box;
  /** The longest side that the result may have: 4096 by default, which every canvas holds. */
  maxSide?: number;
}

/**
 * One open picture. Every method takes the full options, computes the stages that it needs, and
 * keeps them until an option that affects them changes.
 */
export class Session {
  /** Of the upright picture. */
  readonly width: number;
  readonly height: number;
  /** Sentences for the user about what was left out of the file, such as a stack's other pages. */
  readonly notes: readonly string[];
  /** @internal */
  readonly channel: Channel;
  /** @internal */
  readonly handle: Handle<WasmSession>;

  /** @internal The options of the latest call that took any, which a selection follows. */
  lastOptions: Options = {};

  /** @internal */
  constructor(channel: Channel, handle: Handle<WasmSession>, facts: PictureFacts) {
    this.channel = channel;
    this.handle = handle;
    ({ width: this.width, height: this.height, notes: this.notes } = facts);
  }

  /** The result, at full size. */
  segment(options?: SegmentOptions): Promise<Results.Segmentation> {
    return this.#stage("labels", options);
  }

  /** The area, box, colour and neighbours of each segment of the result, in order of label. */
  segments(options?: SegmentOptions): Promise<Results.Segment[]> {
    return this.#stage("segments", options);
  }

  /** The upright picture or a part of it, shrunk to fit `maxSide` and never enlarged. */
  async pixels(options?: ViewOptions): Promise<ImageData> {
    const { box, maxSide = 4096, ...control } = object(options, "the options");
    const whole = { x: 0, y: 0, width: this.width, height: this.height };
    return this.channel.call("pixels", [this.handle, box ?? whole, maxSide], controlOf(control));
  }

  /** The same as {@link pixels}, ready to draw. */
  async bitmap(options?: ViewOptions): Promise<ImageBitmap> {
    return createImageBitmap(await this.pixels(options));
  }

  /** The picture at the working size. */
  working(options?: SegmentOptions): Promise<ImageData> {
    return this.#stage("working", options);
  }

  colours(options?: SegmentOptions): Promise<Results.Colours> {
    return this.#stage("colours", options);
  }

  contours(options?: SegmentOptions): Promise<Results.Contours> {
    return this.#stage("contours", options);
  }

  volume(options?: SegmentOptions): Promise<Results.Volume> {
    return this.#stage("volume", options);
  }

  costs(options?: SegmentOptions): Promise<Results.Costs> {
    return this.#stage("costs", options);
  }

  fusion(options?: SegmentOptions): Promise<Results.Fusion> {
    return this.#stage("fusion", options);
  }

  merging(options?: SegmentOptions): Promise<Results.Merging> {
    return this.#stage("merging", options);
  }

  /** What {@link merging} would give if each atom took the given layer, as after some sweep. */
  mergingOf(chosen: Uint8Array, options?: SegmentOptions): Promise<Results.Merging> {
    return this.#stage("mergingOf", options, chosen);
  }

  /** One layer of the volume, counted from 0, at full size. */
  hypothesis(layer: number, options?: SegmentOptions): Promise<Results.Segmentation> {
    return this.#stage("hypothesis", options, layer);
  }

  agreement(layer: number, options?: SegmentOptions): Promise<Results.Agreement> {
    return this.#stage("agreement", options, layer);
  }

  /** The Felzenszwalb run of `layer`, stopped after its first `edges` edges. */
  replay(layer: number, edges: number, options?: SegmentOptions): Promise<Results.Replay> {
    return this.#stage("replay", options, layer, edges);
  }

  /** Any labelling of the atoms, with its borders fitted to the full-size picture. */
  fit(perAtom: Uint32Array, options?: SegmentOptions): Promise<Results.Segmentation> {
    return this.#stage("fit", options, perAtom);
  }

  /** Frees the picture and its stages now, rather than when this object is collected. */
  close(): void {
    this.channel.release(this.handle);
  }

  async #stage<Name extends keyof Stages>(
    name: Name,
    options: SegmentOptions | undefined,
    ...args: Stages[Name]["rest"]
  ): Promise<Stages[Name]["result"]> {
    const [settings, control] = splitOptions(options);
    const result = this.channel.call(
      "stage",
      [this.handle, name, settings, args],
      segmenting(settings, control),
    );
    return ran(this, settings, result) as Promise<Stages[Name]["result"]>;
  }
}

/** @internal Notes the options of a call, unless they turn out to be bad. */
export async function ran<T>(session: Session, options: Options, call: Promise<T>): Promise<T> {
  const before = session.lastOptions;
  session.lastOptions = options;
  return call.catch((thrown: CmmhError) => {
    if (thrown.code === "bad-option" && session.lastOptions === options)
      session.lastOptions = before;
    throw thrown;
  });
}
