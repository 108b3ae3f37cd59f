import type { WasmPicture } from "../generated/threads/cmmh.js";
import { bytesOf, checkSize, type Snapshot } from "../source.js";
import { wasm } from "./runtime.js";

/** iOS refuses a canvas of more than 4096 × 4096 pixels. */
const TILE = 4096;

function readBitmap(bitmap: ImageBitmap): Uint8Array {
  const { width, height } = bitmap;
  checkSize(width, height);
  const rgba = new Uint8Array(width * height * 4);
  const canvas = new OffscreenCanvas(Math.min(width, TILE), Math.min(height, TILE));
  const context = canvas.getContext("2d", { willReadFrequently: true })!;
  context.globalCompositeOperation = "copy";
  for (let top = 0; top < height; top += TILE) {
    for (let left = 0; left < width; left += TILE) {
      context.drawImage(bitmap, -left, -top);
      const tile = context.getImageData(
        0,
        0,
        Math.min(TILE, width - left),
        Math.min(TILE, height - top),
      );
      const rowBytes = tile.width * 4;
      for (let y = 0; y < tile.height; y++) {
        const row = tile.data.subarray(y * rowBytes, (y + 1) * rowBytes);
        rgba.set(row, ((top + y) * width + left) * 4);
      }
    }
  }
  bitmap.close();
  return rgba;
}

/** The bytes of a user's file. */
export async function readFile(file: Blob): Promise<Uint8Array> {
  return new Uint8Array(await bytesOf(file));
}

/** Brings a picture into wasm memory. */
export async function pictureOf(snapshot: Snapshot): Promise<WasmPicture> {
  if (snapshot instanceof Blob) return wasm.WasmPicture.decode(await readFile(snapshot));
  const { width, height } = snapshot;
  return wasm.WasmPicture.fromRgba(
    width,
    height,
    "rgba" in snapshot ? snapshot.rgba : readBitmap(snapshot),
  );
}
