// worker.js: the worker that takes calls, and each thread of its pool.

import { messageOf } from "../errors.js";
import type { HandleArgument, Reply, Request } from "../protocol.js";
import { calls, toolCalls } from "./calls.js";
import {
  abortCall,
  beginCall,
  findWeights,
  isOurs,
  join,
  port,
  reply,
  start,
  wasm,
} from "./runtime.js";

const held = new Map<number, { free(): void }>();

function resolve(arg: unknown): unknown {
  const isHandle = typeof arg === "object" && arg !== null && "heldAs" in arg;
  return isHandle ? held.get((arg as HandleArgument).heldAs) : arg;
}

function buffersIn(value: unknown, found = new Set<Transferable>()): Set<Transferable> {
  if (ArrayBuffer.isView(value)) found.add(value.buffer as ArrayBuffer);
  else if (value instanceof ImageData) found.add(value.data.buffer);
  else if (typeof value === "object" && value !== null) {
    for (const part of Object.values(value)) buffersIn(part, found);
  }
  return found;
}

function panicMessage(): string | undefined {
  try {
    return wasm.panicMessage();
  } catch {
    // The module never started.
    return undefined;
  }
}

function describe(thrown: unknown): Reply {
  if (isOurs(thrown)) {
    if ((thrown.code as string) === "needs-tools") return { type: "needs-tools" };
    return { type: "error", code: thrown.code, message: thrown.message, fatal: false };
  }
  const panic = panicMessage();
  // Rust ends a failed allocation with the same trap as a panic, but with no message.
  const aborted = thrown instanceof WebAssembly.RuntimeError && /unreachable/i.test(thrown.message);
  const refused = thrown instanceof RangeError && /alloc|memory/i.test(thrown.message);
  if (!panic && (aborted || refused)) {
    const message = "out of memory: try a smaller working size, or close other pictures";
    return { type: "error", code: "out-of-memory", message, fatal: true };
  }
  const message = `internal error: ${panic ?? messageOf(thrown)}`;
  return { type: "error", code: "internal", message, fatal: true };
}

async function serve(request: Request): Promise<void> {
  switch (request.type) {
    case "weights":
      return findWeights(request.url, request.preload);
    case "start":
      await start(request.build, request.module, request.threads);
      return reply({ type: "done", value: undefined });
    case "join":
      return join(request.build, request.module, request);
    case "call": {
      if (request.name in toolCalls && !wasm.WasmWorkspace) return reply({ type: "needs-tools" });
      beginCall(request.wantsProgress);
      const run = calls[request.name as keyof typeof calls] as (...args: unknown[]) => unknown;
      const value = await run(...request.args.map(resolve));
      if (request.holdAs === undefined)
        return reply({ type: "done", value }, [...buffersIn(value)]);
      held.set(request.holdAs, value as { free(): void });
      return reply({ type: "done", value: undefined });
    }
    case "abort":
      return abortCall();
    case "release":
      held.get(request.id)?.free();
      held.delete(request.id);
  }
}

port.onmessage = ({ data }: MessageEvent<Request>) => {
  serve(data).catch((thrown) => reply(describe(thrown)));
};
