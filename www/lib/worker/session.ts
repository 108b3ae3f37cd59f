// The calls behind `Segmenter` and `Session`.

import type { WasmSession } from "../generated/threads/cmmh.js";
import type { Options, Settings } from "../options.js";
import type { Box, Segmentation, Size } from "../results.js";
import type { Snapshot } from "../source.js";
import { pictureOf } from "./picture.js";
import { inSlices, memory, prepare, using, wasm } from "./runtime.js";

export async function open(snapshot: Snapshot): Promise<WasmSession> {
  return new wasm.WasmSession(await pictureOf(snapshot));
}

export function size({ width, height }: WasmSession): Size {
  return { width, height };
}

export function pixels(session: WasmSession, box: Box, maxSide: number): ImageData {
  return session.pixels(box, maxSide);
}

/** Calls one of the session's methods that take options. */
export async function stage(session: WasmSession, name: string, options: Options, args: unknown[]) {
  await prepare(options);
  const method = session[name as keyof WasmSession] as (...args: unknown[]) => unknown;
  return inSlices(() => method.call(session, options, ...args));
}

/** One call for all of it, so that pictures waiting their turn take no wasm memory. */
export async function segmentOnce(snapshot: Snapshot, options: Options): Promise<Segmentation> {
  await prepare(options);
  return using(await open(snapshot), (session) =>
    inSlices(() => session.labels(options) as Segmentation),
  );
}

export function optionsInUse(options: Options): (keyof Settings)[] {
  return wasm.optionsInUse(options) as (keyof Settings)[];
}

export function memoryBytes(): number {
  return memory.buffer.byteLength;
}

/** For the test of recovery. */
export function panic(): void {
  wasm.panicOnPool();
}
