// Every function that `Channel.call` and `Channel.hold` can run. A wasm object among a function's
// parameters is a `Handle` on the caller's side, and typed arrays in its result are moved.

import * as editing from "./editing.js";
import * as metrics from "./metrics.js";
import * as session from "./session.js";
import * as tuning from "./tuning.js";

export const calls = {
  ...editing,
  ...session,
  ...metrics,
  ...tuning,
};

export type Calls = typeof calls;
