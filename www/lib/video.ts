// Following a video or a camera, one frame at a time.

import { kindOf, splitOptions } from "./arguments.js";
import type { Channel, Handle } from "./channel.js";
import { CmmhError, explain, unlessAborted } from "./errors.js";
import type { WasmSession } from "./generated/threads/cmmh.js";
import type { FrameResult } from "./generated/types.js";
import type { Control, SegmentOptions } from "./options.js";
import { ran, Session } from "./session.js";

/** A video that is playing on the page, or a stream such as a camera's. */
export type VideoSource = HTMLVideoElement | MediaStream;

/** One frame of a video, and its segmentation. */
export interface Frame extends FrameResult {
  picture: ImageData;
}

/** A larger video is shrunk to this longer side. Reading more pixels would only cost frames. */
const LONGEST_SIDE = 1920;

/** @internal */
export function isVideo(source: unknown): source is VideoSource {
  return ["HTMLVideoElement", "MediaStream"].includes(kindOf(source));
}

/** Reads the frames of a video. It keeps none, so those that nobody asks for in time are dropped. */
class Reader {
  /** The frame that was read last. */
  picture!: ImageData;
  readonly #video: HTMLVideoElement;
  readonly #stream?: MediaStream;
  readonly #context: OffscreenCanvasRenderingContext2D;
  readonly #listening = new AbortController();
  #isFresh: boolean;
  #waiting: (() => void)[] = [];

  constructor(source: VideoSource) {
    const { signal } = this.#listening;
    const wake = () => this.#waiting.splice(0).forEach((resume) => resume());
    signal.addEventListener("abort", wake);
    if (kindOf(source) === "MediaStream") {
      this.#stream = source as MediaStream;
      const settings = { srcObject: source, muted: true, playsInline: true };
      this.#video = Object.assign(document.createElement("video"), settings);
      this.#video.play().catch(wake);
      this.#stream
        .getTracks()
        .forEach((track) => track.addEventListener("ended", wake, { signal }));
    } else this.#video = source as HTMLVideoElement;
    const video = this.#video;
    this.#isFresh = video.readyState >= video.HAVE_CURRENT_DATA;
    const presented = () => {
      this.#isFresh = true;
      wake();
    };
    const watch = () =>
      video.requestVideoFrameCallback(() => {
        if (signal.aborted) return;
        presented();
        watch();
      });
    watch();
    video.addEventListener("loadeddata", presented, { signal });
    for (const type of ["error", "ended", "suspend"])
      video.addEventListener(type, wake, { signal });
    this.#context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
  }

  /** Waits for a frame that has not been read, and reads it. False if none will come. */
  async read(signal?: AbortSignal): Promise<boolean> {
    const [video, context] = [this.#video, this.#context];
    for (;;) {
      if (this.#listening.signal.aborted)
        throw new CmmhError("closed", "the video has been closed");
      if (video.error) {
        throw new CmmhError("bad-file", "this browser cannot play the video", {
          cause: video.error,
        });
      }
      if (this.#isFresh && video.videoWidth > 0) break;
      if (this.#stream?.getVideoTracks().every((track) => track.readyState === "ended"))
        return false;
      // A file with no pictures in it loads, and never shows a frame.
      if (this.#isFresh && !this.picture) return false;
      await unlessAborted(new Promise<void>((resume) => this.#waiting.push(resume)), signal);
    }
    this.#isFresh = false;
    const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
    const [width, height] = [video.videoWidth, video.videoHeight].map((side) =>
      Math.ceil(side * scale),
    );
    if (context.canvas.width !== width || context.canvas.height !== height) {
      Object.assign(context.canvas, { width, height });
    }
    try {
      context.globalCompositeOperation = "copy";
      context.drawImage(video, 0, 0, width, height);
      this.picture = context.getImageData(0, 0, width, height);
    } catch (thrown) {
      throw explain(thrown, "bad-input", "could not read the video, whose host must allow CORS");
    }
    return true;
  }

  /** The last frame as a worker takes it. */
  snapshot() {
    const { width, height, data } = this.picture;
    return { width, height, rgba: new Uint8Array(data.buffer) };
  }

  close(): void {
    this.#listening.abort();
    if (this.#stream) this.#video.srcObject = null;
  }
}

/**
 * A session whose picture is the latest frame of a video. Its other methods show that frame.
 *
 * ```js
 * const video = await segmenter.openVideo(await navigator.mediaDevices.getUserMedia({ video: true }));
 * for (let frame; (frame = await video.next()); ) draw(frame);
 * ```
 */
export class VideoSession extends Session {
  readonly #reader: Reader;
  /** Whether the frame that was read last has yet to be given out. */
  #isUnseen = true;

  private constructor(channel: Channel, handle: Handle<WasmSession>, reader: Reader) {
    const { width, height } = reader.picture;
    super(channel, handle, { width, height, notes: [] });
    this.#reader = reader;
  }

  /** @internal */
  static async open(channel: Channel, source: VideoSource, control: Control) {
    if (!isVideo(source)) {
      const wanted = "a video must be a video element or a MediaStream";
      throw new CmmhError("bad-input", `${wanted}, not ${kindOf(source)}`);
    }
    const reader = new Reader(source);
    try {
      if (!(await reader.read(control.signal))) {
        throw new CmmhError("bad-input", "the video has no pictures");
      }
      const handle = await channel.hold("open", () => [reader.snapshot()], control);
      return new VideoSession(channel, handle, reader);
    } catch (thrown) {
      reader.close();
      throw thrown;
    }
  }

  /**
   * Waits for a new frame, and segments it so that it agrees with the last. Frames that come in the
   * meantime are dropped. It gives nothing once a stream has ended. A video element may always play
   * again, so there it waits until it is aborted or closed.
   */
  async next(options?: SegmentOptions): Promise<Frame | undefined> {
    const [settings, control] = splitOptions(options);
    if (!this.#isUnseen && !(await this.#reader.read(control.signal))) return undefined;
    this.#isUnseen = true;
    const { picture } = this.#reader;
    const args = [this.handle, this.#reader.snapshot(), settings] as const;
    const result = await ran(this, settings, this.channel.call("nextFrame", [...args], control));
    this.#isUnseen = false;
    // A phone's camera changes its shape when it is turned.
    Object.assign(this, { width: picture.width, height: picture.height });
    return { ...result, picture };
  }

  /** Stops following the video. The video or stream itself is the caller's, and plays on. */
  override close(): void {
    this.#reader.close();
    super.close();
  }
}
