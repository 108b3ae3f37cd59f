// The calls behind `Segmenter` and `Session`.

import type { WasmSession } from "../generated/threads/cmmh.js";
import type { Options } from "../options.js";
import type { Box } from "../results.js";
import type { Snapshot } from "../source.js";
import { pictureOf } from "./picture.js";
import { compute, memory, using, wasm } from "./runtime.js";

export async function open(snapshot: Snapshot): Promise<WasmSession> {
  return new wasm.WasmSession(await pictureOf(snapshot));
}

export function pictureFacts(session: WasmSession) {
  return session.facts();
}

export function pixels(session: WasmSession, box: Box, maxSide: number) {
  return session.pixels(box, maxSide);
}

/** Calls one of the session's methods that take options. `Session` gives each call its type. */
export function stage(
  session: WasmSession,
  name: keyof WasmSession,
  options: Options,
  args: unknown[],
) {
  const method = session[name] as (...args: unknown[]) => unknown;
  return compute(() => method.call(session, options, ...args));
}

/** One call for all of it, so that pictures waiting their turn take no wasm memory. */
export async function segmentOnce(snapshot: Snapshot, options: Options) {
  // A bad option should not have to wait for a large picture to be decoded.
  optionsInUse(options);
  return using(await open(snapshot), (session) => compute(() => session.labels(options)));
}

export async function nextFrame(session: WasmSession, snapshot: Snapshot, options: Options) {
  session.replace(await pictureOf(snapshot));
  return compute(() => session.frame(options));
}

export function optionsInUse(options: Options) {
  return wasm.optionsInUse(options);
}

export function memoryBytes(): number {
  return memory.buffer.byteLength;
}
