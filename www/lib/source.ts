import { kindOf } from "./arguments.js";
import { download } from "./download.js";
import { CmmhError, explain, unlessAborted } from "./errors.js";
import { MAX_PICTURE_PIXELS } from "./generated/declarations.js";
import { readBlob } from "./platform.js";
import type { Size } from "./results.js";

/** RGBA, row by row. An `ImageData` is one. */
export interface Pixels extends Size {
  data: ImageData["data"] | Uint8Array;
}

/** A picture: a file, its URL or its bytes; pixels; or an element that shows it. */
export type Source =
  | Blob
  | string
  | URL
  | ArrayBuffer
  | ArrayBufferView
  | Pixels
  | ImageBitmap
  | HTMLImageElement
  | HTMLCanvasElement
  | HTMLVideoElement
  | OffscreenCanvas;

/** @internal A source in a form that a worker can take, and that the caller cannot change. */
export type Snapshot = Blob | ImageBitmap | (Size & { rgba: Uint8Array<ArrayBuffer> });

function copyOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array<ArrayBuffer> {
  return new Uint8Array(buffer, byteOffset, byteLength).slice();
}

/** @internal Refuses a size past the limit, before anything that large is made. */
export function checkSize(width: number, height: number): void {
  if (width * height > MAX_PICTURE_PIXELS) {
    const limit = `${MAX_PICTURE_PIXELS / 1e6} MP`;
    throw new CmmhError("too-large", `${width}×${height} pixels is past the limit of ${limit}`);
  }
}

/** A file must fit in wasm's 4 GB beside its pixels. */
function checkFileSize({ size }: Blob): void {
  if (size > 2 ** 30) {
    throw new CmmhError("too-large", `a file of ${size} bytes is past the limit of 1 GiB`);
  }
}

/** @internal The bytes of a user's file, unless it is past the limit. */
export async function bytesOf(file: Blob): Promise<ArrayBuffer> {
  checkFileSize(file);
  return readBlob(file);
}

async function bitmapOf(image: HTMLImageElement): Promise<ImageBitmap> {
  if (!image.complete) {
    // A lazy image outside the viewport would never load.
    image.loading = "eager";
    await new Promise((settle) => {
      image.addEventListener("load", settle, { once: true });
      image.addEventListener("error", settle, { once: true });
    });
  }
  checkSize(image.naturalWidth, image.naturalHeight);
  return createImageBitmap(image);
}

/** Copies before its first `await`, so the caller may draw the next frame straight away. */
async function snapshotOf(source: Source, signal?: AbortSignal): Promise<Snapshot> {
  if (ArrayBuffer.isView(source)) return new Blob([copyOf(source)]);
  if (ArrayBuffer.isView((source as Partial<Pixels>)?.data)) {
    const { width, height, data } = source as Pixels;
    checkSize(width, height);
    return { width, height, rgba: copyOf(data) };
  }
  switch (kindOf(source)) {
    case "Blob":
    case "File":
    case "ArrayBuffer":
      return new Blob([source as BlobPart], { type: (source as Blob).type });
    case "String":
    case "URL":
      return download((source as URL).toString(), (response) => response.blob(), signal);
    case "HTMLImageElement":
      return bitmapOf(source as HTMLImageElement);
    case "ImageBitmap":
    case "HTMLCanvasElement":
    case "HTMLVideoElement":
    case "OffscreenCanvas":
      return createImageBitmap(source as ImageBitmapSource);
    default:
      throw new CmmhError(
        "bad-input",
        `a picture must be a Blob, a URL, bytes, an ImageData, an ImageBitmap, or an image, ` +
          `canvas or video element, not ${kindOf(source)}`,
      );
  }
}

/** Browsers draw SVG only through an image element. */
async function drawSvg(file: Blob): Promise<ImageBitmap> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([file], { type: "image/svg+xml" }));
  try {
    await image.decode();
    // A drawing with only a viewBox has no size of its own, without which it makes no bitmap.
    const [width, height] = [image.naturalWidth || 300, image.naturalHeight || 150];
    checkSize(width, height);
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
    return await createImageBitmap(canvas);
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/** Has the browser decode a format that the crate does not, or else throws `refusal`. */
async function decodeInBrowser(file: Blob, refusal: CmmhError): Promise<ImageBitmap> {
  try {
    return await createImageBitmap(file).catch(() => drawSvg(file));
  } catch (thrown) {
    throw thrown instanceof CmmhError ? thrown : refusal;
  }
}

/** @internal Hands `use` a snapshot of `source`, and then the browser's decoding if it needs it. */
export async function withSnapshot<T>(
  source: Source,
  signal: AbortSignal | undefined,
  use: (snapshot: Snapshot) => Promise<T>,
): Promise<T> {
  const snapshot = await unlessAborted(snapshotOf(source, signal), signal).catch((thrown) => {
    throw explain(thrown, "bad-input", "could not read the picture");
  });
  // Node reads a file in order to send it.
  if (snapshot instanceof Blob) checkFileSize(snapshot);
  try {
    return await use(snapshot);
  } catch (thrown) {
    const unknownFormat = thrown instanceof CmmhError && thrown.code === "unsupported-format";
    if (!unknownFormat || !(snapshot instanceof Blob)) throw thrown;
    return use(await unlessAborted(decodeInBrowser(snapshot, thrown), signal));
  }
}
