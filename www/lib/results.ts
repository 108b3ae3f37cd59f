// What calls return. Everything is a plain object of typed arrays that belongs to the caller.
// Pixels run row by row. "Per atom" arrays are indexed by the values of `Volume.atoms`.

export interface Size {
  width: number;
  height: number;
}

/** A rectangle of pixels. */
export interface Box extends Size {
  x: number;
  y: number;
}

/** One label for each pixel, none above `count`. 0 marks fully transparent pixels. */
export interface Regions extends Size {
  count: number;
  labels: Uint32Array;
}

/**
 * A result, at the upright picture's full size. Labels run from 1 to `count` in order of first
 * appearance, and each is one 4-connected region.
 */
export type Segmentation = Regions;

/** What one segment of a result is like. */
export interface Segment {
  label: number;
  /** In pixels. */
  area: number;
  box: Box;
  /** The mean sRGB colour, each channel from 0 to 255. */
  colour: [number, number, number];
  /** The labels that share a border with it, in rising order. */
  neighbours: number[];
}

/** The picture's three Lab channels at the working size, each stretched to 0–255. */
export interface Colours extends Size {
  before: Float32Array[];
  /** After the edge-preserving smoother. */
  after: Float32Array[];
}

/** The contour map, at the working size. */
export interface Contours extends Size {
  /** From 0 to 1. */
  strength: Float32Array;
  /** 1 on the thinned contours and 0 elsewhere. */
  thin: Uint8Array;
}

/** A labelling of atoms, from 1 to `count`. 0 marks the transparent ones. */
export interface Grouping {
  count: number;
  /** Each atom's segment. */
  segments: Uint32Array;
  /** Each segment's mean colour: the RGBA of segment `s` starts at `4 * s`. */
  colours: Uint8Array;
}

/** One hypothesis. */
export interface Layer extends Grouping {
  kernel: string;
  /** The kernel's swept parameter, such as Felzenszwalb's κ. */
  parameter: number;
  /** Each segment's mean Lab colour, as the costs see it: that of `s` starts at `3 * s`. */
  lab: Float32Array;
}

/** Every hypothesis, at the working size. Atoms are the pieces that no hypothesis divides. */
export interface Volume extends Size {
  atomCount: number;
  /** Each pixel's atom, from 0. */
  atoms: Uint32Array;
  /** Each atom's pixels. */
  areas: Uint32Array;
  layers: Layer[];
}

/** One value for each hypothesis and atom: `values[layer][atom]`. */
export type PerLayerAndAtom = Float32Array[];

/** One of the costs, and how it enters the sum. */
export interface CostTerm {
  /** `edge` (eq. 2), `stability` (eq. 3) or `learned`. */
  name: string;
  raw: PerLayerAndAtom;
  /** The raw cost turned into a penalty from 0 to 1. */
  penalty: PerLayerAndAtom;
  /** For each layer, the histogram from which the entropy comes. */
  histograms: Float32Array[];
  /** For each layer (eq. 5). */
  entropies: Float32Array;
  /** For each layer (eq. 6). */
  weights: Float32Array;
}

export interface Costs {
  terms: CostTerm[];
  /** The weighted, filtered sum: the data term of belief propagation. */
  combined: PerLayerAndAtom;
}

/** The state after one sweep of belief propagation. The first is the state before any. */
export interface Sweep {
  /** Each atom's layer. */
  chosen: Uint32Array;
  energy: number;
}

/** Which hypothesis won where. */
export interface Fusion {
  /** Each atom's layer, in the sweep of lowest energy. */
  chosen: Uint32Array;
  beliefs: PerLayerAndAtom;
  sweeps: Sweep[];
}

/** The steps from the chosen layers to the result. */
export interface Merging {
  /** Each atom has its segment of the layer that won there. */
  chosen: Grouping;
  /** One object's pieces from different layers are joined. */
  joined: Grouping;
  /** Small segments are merged. */
  merged: Grouping;
}

/** Contours against one hypothesis's borders, at the working size (eq. 2). */
export interface Agreement extends Size {
  /** 0 for neither, 1 for a contour alone, 2 for a border alone, 3 for both. */
  values: Uint8Array;
}

/** One Felzenszwalb run at the working size, stopped part of the way. */
export interface Replay extends Regions {
  /** How many edges the whole run considers. */
  edgeCount: number;
  /** The test of the next edge, unless the run is over. */
  test?: MergeTest;
}

/** Two regions merge if the edge's weight is within both of their thresholds. */
export interface MergeTest {
  weight: number;
  merges: boolean;
  sides: { x: number; y: number; size: number; internal: number; threshold: number }[];
}
