// Takes the place of wasm-bindgen-rayon's workerHelpers.js, whose way of starting workers hangs
// either in bundlers or without them.

import type { wbg_rayon_PoolBuilder } from "../generated/threads/cmmh.js";
import { reply, wasm } from "./runtime.js";

/** The page's thread has spawned the workers already, and passes the invitation on to them. */
export function startWorkers(
  _module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  builder: wbg_rayon_PoolBuilder,
): Promise<void> {
  const cancelAddress = wasm.cancelAddress();
  reply({ type: "invite", memory, receiver: builder.receiver(), cancelAddress });
  // This blocks until every thread has joined.
  builder.build();
  return Promise.resolve();
}
