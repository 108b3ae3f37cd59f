import { controlOf, only, splitOptions } from "./arguments.js";
import { Channel, segmenting } from "./channel.js";
import { Engine } from "./engine.js";
import { CmmhError } from "./errors.js";
import { Files, type FileUrls } from "./files.js";
import type { Control, Options, SegmentOptions, Settings } from "./options.js";
import { nodeModule } from "./platform.js";
import type { Segmentation } from "./results.js";
import { Session } from "./session.js";
import { type Source, withSnapshot } from "./source.js";
import { VideoSession, type VideoSource } from "./video.js";

/** Past this, threads cost more to start than they save on a picture of the working size. */
const MOST_THREADS_BY_DEFAULT = 8;
const MOST_THREADS = 64;

export interface SegmenterOptions {
  /** By default one for each core, up to 8. A page that is not cross-origin isolated gets one, as does Node. */
  threads?: number;
  /** Fetches the weights at once, beside the wasm, and not when options first need them. */
  preloadWeights?: boolean;
  /**
   * Starts on the wasm that can also edit, export, score, tune and read TIFF. Otherwise a smaller
   * one comes first, and the first call that needs more waits for the other.
   */
  preloadTools?: boolean;
  urls?: FileUrls;
}

/** How the workers are doing. */
export interface Stats {
  /** The size of wasm memory, which is also its peak: it never shrinks. */
  memoryBytes: number;
  /** How often the workers have been replaced after a fault. */
  restarts: number;
}

/** A pool of workers. Calls run one at a time, in order, each on all of its threads. */
export class Segmenter {
  /** @internal */
  readonly channel: Channel;

  /** @internal */
  constructor(channel: Channel) {
    this.channel = channel;
  }

  /** The number of threads in use. */
  get threads(): number {
    return this.channel.threads;
  }

  /** Segments a picture, and keeps nothing of it. */
  async segment(source: Source, options?: SegmentOptions): Promise<Segmentation> {
    const [settings, control] = splitOptions(options);
    return withSnapshot(source, control.signal, (snapshot) =>
      this.channel.call("segmentOnce", [snapshot, settings], segmenting(settings, control)),
    );
  }

  /**
   * Opens a picture, to try several options on it or to look at the stages. The options go to each
   * of the session's methods, and not here.
   */
  async open(source: Source, given?: Control): Promise<Session> {
    const control = controlOf(given);
    return withSnapshot(source, control.signal, async (snapshot) => {
      const handle = await this.channel.hold("open", () => [snapshot], control);
      return new Session(this.channel, handle, await this.channel.call("pictureFacts", [handle]));
    });
  }

  /** Opens a video element or a stream, such as a camera's, once it has a frame to show. */
  async openVideo(source: VideoSource, given?: Control): Promise<VideoSession> {
    return VideoSession.open(this.channel, source, controlOf(given));
  }

  /** Checks options, and names those that have any effect given the others. */
  async optionsInUse(options?: Options): Promise<(keyof Settings)[]> {
    return this.channel.call("optionsInUse", [splitOptions(options)[0]]);
  }

  async stats(): Promise<Stats> {
    const memoryBytes = await this.channel.call("memoryBytes", []);
    return { memoryBytes, restarts: this.channel.restarts };
  }

  /** Ends the workers and frees their memory. Calls then reject with the code `closed`. */
  dispose(): void {
    this.channel.dispose();
  }
}

/**
 * Starts the workers.
 *
 * ```js
 * const segmenter = await createSegmenter();
 * const { width, height, count, labels } = await segmenter.segment("photo.jpg");
 * ```
 */
export async function createSegmenter(options: SegmenterOptions = {}): Promise<Segmenter> {
  if (!nodeModule && (typeof Worker === "undefined" || typeof location === "undefined")) {
    throw new CmmhError("unavailable", "createSegmenter needs a browser's Web Workers, or Node");
  }
  const byDefault = Math.min(
    globalThis.navigator?.hardwareConcurrency || 1,
    MOST_THREADS_BY_DEFAULT,
  );
  const known = only(
    options,
    ["threads", "preloadWeights", "preloadTools", "urls"],
    "a segmenter's options",
  );
  const { threads = byDefault, preloadWeights = false, preloadTools = false } = known;
  const urls = only(
    known.urls,
    ["worker", "wasm", "threadsWasm", "leanWasm", "leanThreadsWasm", "weights"],
    "`urls`",
  );
  if (!Number.isInteger(threads) || threads < 1 || threads > MOST_THREADS) {
    const wanted = `a whole number from 1 to ${MOST_THREADS}`;
    throw new CmmhError("bad-option", `\`threads\` must be ${wanted}, not ${String(threads)}`);
  }
  for (const [name, value] of Object.entries({ preloadWeights, preloadTools })) {
    if (typeof value === "boolean") continue;
    throw new CmmhError("bad-option", `\`${name}\` must be true or false`);
  }
  const files = new Files(urls, preloadWeights);
  const engine = await Engine.start(files, threads, preloadTools);
  return new Segmenter(new Channel(files, engine, preloadTools));
}
