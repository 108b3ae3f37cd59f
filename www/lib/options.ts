import type { Settings } from "./generated/declarations.js";
import type { OptionSpec as Declared, Preset, Stage } from "./generated/types.js";
import type { Size } from "./results.js";

export { optionSpecs, presets } from "./generated/declarations.js";
export type { Preset, Settings, Stage };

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
export interface OptionSpec extends Declared {
  name: keyof Settings;
}
