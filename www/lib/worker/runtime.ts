// The wasm module, and what a running call may ask of it.

import { download } from "../download.js";
import { CmmhError, unlessAborted } from "../errors.js";
import * as leanPlain from "../generated/lean-plain/cmmh.js";
import * as leanThreaded from "../generated/lean-threads/cmmh.js";
import * as plain from "../generated/plain/cmmh.js";
import * as threaded from "../generated/threads/cmmh.js";
import type { Stage } from "../options.js";
import { nodeModule } from "../platform.js";
import type { Build, PoolInvitation, Reply } from "../protocol.js";

const BINDINGS = {
  plain,
  threads: threaded,
  "lean-plain": leanPlain,
  "lean-threads": leanThreaded,
};

/** This worker's end of the line to the thread that started it. */
export const port = nodeModule?.("worker_threads").parentPort ?? (self as unknown as MessagePort);

// Node has no `ImageData`. This reaches the caller as a plain object.
globalThis.ImageData ??= class {
  readonly height: number;
  constructor(
    readonly data: Uint8ClampedArray,
    readonly width: number,
  ) {
    this.height = data.length / 4 / width;
  }
} as unknown as typeof ImageData;

/** The crate's bindings, once `start` has run. A lean build has only some of them. */
export let wasm: typeof threaded = threaded;
export let memory: WebAssembly.Memory;
let hasPool = false;

/** Without shared memory, work pauses this often to hear whether it has been cancelled. */
const SLICE_MS = 50;

let weightsUrl: string;
/** A download that began before any call needed it. It gives nothing if it failed. */
let preloaded: Promise<ArrayBuffer | undefined> | undefined;
let weights: Promise<void> | undefined;
let call = newCall(false);

function newCall(wantsProgress: boolean) {
  return {
    wantsProgress,
    began: performance.now(),
    aborter: new AbortController(),
    announced: new Set<string>(),
    pauseAfter: Infinity,
  };
}

export function reply(message: Reply, transfer: Transferable[] = []): void {
  port.postMessage(message, transfer);
}

export function findWeights(url: string, preload: boolean): void {
  weightsUrl = url;
  if (preload) preloaded = fetchWeights().catch(() => undefined);
}

export async function start(build: Build, module: WebAssembly.Module, threads: number) {
  [wasm, hasPool] = [BINDINGS[build] as unknown as typeof threaded, threads > 1];
  ({ memory } = await wasm.default({ module_or_path: module }));
  wasm.setUp(announce);
  if (threads > 1) await wasm.initThreadPool(threads);
}

/** Makes this worker one of rayon's threads, for good. */
export async function join(build: Build, module: WebAssembly.Module, invitation: PoolInvitation) {
  wasm = BINDINGS[build] as unknown as typeof threaded;
  await wasm.default({ module_or_path: module, memory: invitation.memory });
  wasm.wbg_rayon_start_worker(invitation.receiver);
}

export function beginCall(wantsProgress: boolean): void {
  call = newCall(wantsProgress);
}

export function abortCall(): void {
  call.aborter.abort();
}

function announce(stage: Stage, fraction: number, time: number): void {
  // Pausing only at a new stage ensures that each slice gets further than the last.
  if (call.announced.has(stage)) return;
  call.announced.add(stage);
  const now = time - performance.timeOrigin;
  const elapsed = now - call.began;
  if (call.wantsProgress) reply({ type: "progress", progress: { stage, fraction, elapsed } });
  if (now > call.pauseAfter) wasm.setCancelled(true);
}

/**
 * Runs stages of the pipeline. If one asks for the model, the weights are fetched and the stages
 * are called again, to carry on from their cache.
 */
export async function compute<T>(stages: () => T): Promise<T> {
  try {
    return await inSlices(stages);
  } catch (thrown) {
    if (!isOurs(thrown) || thrown.code !== "weights") throw thrown;
  }
  // A cancelled call leaves the download running for the next one.
  await unlessAborted((weights ??= loadWeights()), call.aborter.signal);
  return inSlices(stages);
}

/**
 * Lets stages be cancelled without shared memory too: a long run stops between stages, lets
 * messages in, and is called again.
 */
async function inSlices<T>(stages: () => T): Promise<T> {
  if (hasPool) return stages();
  for (;;) {
    call.pauseAfter = performance.now() + SLICE_MS;
    try {
      return stages();
    } catch (thrown) {
      if ((thrown as CmmhError).code !== "cancelled") throw thrown;
    } finally {
      call.pauseAfter = Infinity;
      wasm.setCancelled(false);
    }
    await unlessAborted(new Promise((resume) => setTimeout(resume)), call.aborter.signal);
  }
}

function fetchWeights(): Promise<ArrayBuffer> {
  return download(weightsUrl, (response) => response.arrayBuffer());
}

async function loadWeights(): Promise<void> {
  try {
    const early = await preloaded;
    preloaded = undefined;
    wasm.loadModel(new Uint8Array(early ?? (await fetchWeights())));
  } catch (thrown) {
    weights = undefined;
    throw thrown;
  }
}

/** Runs `use`, and then frees `object`. */
export async function using<Held extends { free(): void }, T>(
  object: Held,
  use: (object: Held) => T | Promise<T>,
): Promise<T> {
  let trapped = false;
  try {
    return await use(object);
  } catch (thrown) {
    trapped = !isOurs(thrown);
    throw thrown;
  } finally {
    // After a trap the object is still borrowed, and freeing it would hide the cause.
    if (!trapped) object.free();
  }
}

/** Whether this is an error that we raised on purpose, here or in Rust. */
export function isOurs(thrown: unknown): thrown is CmmhError {
  return thrown instanceof Error && typeof (thrown as CmmhError).code === "string";
}
