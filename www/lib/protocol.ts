// The messages between the page's thread and the workers. One call runs at a time, so none of
// them needs an id.

import type { ErrorCode } from "./errors.js";
import type { Progress } from "./options.js";

/** One of the package's wasm files. A lean one only segments, and the others have all the tools. */
export type Build = `${"" | "lean-"}${"plain" | "threads"}`;

/** What a pool thread needs in order to join. */
export interface PoolInvitation {
  memory: WebAssembly.Memory;
  receiver: number;
}

/** Stands for an object that the worker holds. */
export interface HandleArgument {
  heldAs: number;
}

export type Request =
  /** It comes first and has no answer, so that the weights can download beside the module. */
  | { type: "weights"; url: string; preload: boolean }
  | { type: "start"; build: Build; module: WebAssembly.Module; threads: number }
  | ({ type: "join"; build: Build; module: WebAssembly.Module } & PoolInvitation)
  | { type: "call"; name: string; args: unknown[]; holdAs?: number; wantsProgress: boolean }
  | { type: "abort" }
  | { type: "release"; id: number };

export type Reply =
  | ({ type: "invite"; cancelAddress: number } & PoolInvitation)
  | { type: "progress"; progress: Progress }
  | { type: "done"; value: unknown }
  /** The call has done nothing, because this build is a lean one. */
  | { type: "needs-tools" }
  /** After a fatal error the module's memory cannot be trusted. */
  | { type: "error"; code: ErrorCode; message: string; fatal: boolean };
