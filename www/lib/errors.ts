import type { ErrorCode as CrateErrorCode } from "./generated/types.js";

/** What kind of thing went wrong. Codes are stable; messages may change. */
export type ErrorCode =
  | CrateErrorCode
  /** A picture, the worker, the wasm or the weights could not be fetched. */
  | "download"
  /** There are no workers or no WebAssembly with SIMD here, or a policy forbids them. */
  | "unavailable"
  /** The segmenter was disposed, or the session closed. */
  | "closed"
  /** A fault in this package. The workers are replaced. */
  | "internal";

/** Every rejection from this package. */
export class CmmhError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
    // Code written for `fetch` tells a cancellation by this name.
    this.name = code === "cancelled" ? "AbortError" : "CmmhError";
  }
}

/** @internal */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** @internal `thrown` if it is ours already, and otherwise an error that says what failed. */
export function explain(thrown: unknown, code: ErrorCode, what: string): CmmhError {
  if (thrown instanceof CmmhError) return thrown;
  return new CmmhError(code, `${what}: ${messageOf(thrown)}`, { cause: thrown });
}

/** @internal Settles as `work` does, or rejects the moment that `signal` is aborted. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(new CmmhError("cancelled", "cancelled", { cause: signal.reason }));
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
