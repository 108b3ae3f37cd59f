// Every function that `Channel.call` and `Channel.hold` can run. A wasm object among a function's
// parameters is a `Handle` on the caller's side, and typed arrays in its result are moved.

import * as editing from "./editing.js";
import * as metrics from "./metrics.js";
import * as session from "./session.js";
import * as tuning from "./tuning.js";

/** Those that a lean build cannot run. */
export const toolCalls = { ...editing, ...metrics, ...tuning };

export const calls = { ...session, ...toolCalls };

export type Calls = typeof calls;
