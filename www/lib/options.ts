import { CmmhError } from "./errors.js";
import type { Preset, Settings } from "./generated/options.js";
import type { Size } from "./results.js";

export { optionSpecs, presets } from "./generated/options.js";
export type { Preset, Settings } from "./generated/options.js";

/** The pipeline's stages, in the order in which they run. */
export type Stage =
  | "resize"
  | "colours"
  | "contours"
  | "graph"
  | "hypotheses"
  | "costs"
  | "weighting"
  | "fusion"
  | "merging"
  | "labels";

/** A stage has begun. Stages that a session has cached are not reported. */
export interface Progress {
  stage: Stage;
  /** Roughly how much of a whole run is done, from 0 to 1. */
  fraction: number;
  /** Milliseconds since the worker began this call. */
  elapsed: number;
}

/** How a caller follows and stops a call. */
export interface Control {
  /** Aborting rejects the call at once, with the code `cancelled`. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** The caller's own contour strengths, from 0 to 1, row by row, at the picture's size. */
export interface ContourMap extends Size {
  values: Float32Array;
}

/** A preset and any changes to it. An option that is left out has the preset's value. */
export interface Options extends Partial<Omit<Settings, "contours">> {
  preset?: Preset;
  /** The contour detector, or a map of the caller's. */
  contours?: Settings["contours"] | ContourMap;
}

/** What `segment` and a session's methods take. */
export type SegmentOptions = Options & Control;

/** What an option may be, for building controls. */
export interface OptionSpec {
  name: keyof Settings;
  doc: string;
  /** The first stage that it affects. */
  stage: Stage;
  kind:
    | { type: "number"; min: number; max: number; integer: boolean; log: boolean }
    | { type: "choice"; values: readonly string[] }
    | { type: "flag" };
}

/** @internal Parts the options that go to the worker from those that stay here. */
export function splitOptions(given: SegmentOptions = {}): [Options, Control] {
  if (typeof given !== "object" || given === null) {
    throw new CmmhError("bad-option", `the options must be an object, not ${String(given)}`);
  }
  const { signal, onProgress, ...options } = given;
  // A function could not even reach the worker, which checks all the rest.
  for (const [name, value] of Object.entries<unknown>(options)) {
    if (typeof value !== "function") continue;
    throw new CmmhError("bad-option", `option \`${name}\` cannot be a function`);
  }
  return [options, { signal, onProgress }];
}
