// What calls return. Everything is a plain object of typed arrays that belongs to the caller.
// Pixels run row by row. The types are generated from their declarations in src/wasm/results.rs.

import type { Rect, Regions } from "./generated/types.js";

export type {
  Agreement,
  Colours,
  Contours,
  Costs,
  CostTerm,
  Embedding,
  Fusion,
  Grouping,
  Layer,
  MergeSide,
  MergeTest,
  Merging,
  ObjectCosts,
  PerLayerAndAtom,
  Regions,
  Replay,
  Segment,
  Sweep,
  Volume,
  WorkingMap,
} from "./generated/types.js";

/** A rectangle of pixels. */
export type Box = Rect;

export type Size = Pick<Rect, "width" | "height">;

/**
 * A result, at the upright picture's full size. Labels run from 1 to `count` in order of first
 * appearance, and each is one 4-connected region.
 */
export type Segmentation = Regions;
