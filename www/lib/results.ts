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

/** The three channels that `colourSpace` names, at the working size, each from 0 to 255. */
export interface Colours extends Size {
  before: Float32Array[];
  /** After smoothing. */
  after: Float32Array[];
}

/** The contour map, at the working size. */
export interface Contours extends Size {
  /** From 0 to 1. */
  strength: Float32Array;
  /** 1 on the thinned contours and 0 elsewhere. */
  thin: Uint8Array;
}

/** A labelling of atoms, from 1 to `count`. */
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
  /** Each segment's mean in {@link Colours.after}, μ in eq. 3: that of `s` starts at `3 * s`. */
  means: Float32Array;
}

/** Every hypothesis, at the working size. Atoms are the pieces that no hypothesis divides. */
export interface Volume extends Size {
  atomCount: number;
  /** Each pixel's atom, from 0. */
  atoms: Uint32Array;
  /** Each atom's pixels. */
  areas: Uint32Array;
  /** Finest first. */
  layers: Layer[];
  /** Each pixel's opacity, unless the picture is opaque. */
  alpha?: Uint8Array;
}

/** One value for each hypothesis and atom: `values[layer][atom]`. */
export type PerLayerAndAtom = Float32Array[];

/** One of the costs, and how it enters the sum. */
export interface CostTerm {
  /** `edge` is eq. 2 and `stability` eq. 3. */
  name: "edge" | "stability" | "learned";
  raw: PerLayerAndAtom;
  /** The raw cost turned into a penalty from 0 to 1. */
  penalty: PerLayerAndAtom;
  /** For each layer, the pixels at each of the penalty's 256 levels. */
  histograms: Uint32Array[];
  /** For each layer (eq. 5). */
  entropies: Float32Array;
  /** For each layer (eq. 6). */
  weights: Float32Array;
}

export interface Costs {
  /** The edge and stability costs, and the learned one if it has any weight. */
  terms: CostTerm[];
  /** What `detail` adds to each layer. */
  tilts: Float32Array;
  /** Σ weight × penalty + tilt, through the median if that is on: the data term of eq. 4. */
  combined: PerLayerAndAtom;
}

/** The state after one sweep of belief propagation. The first is the state before any. */
export interface Sweep {
  /** Each atom's layer. */
  chosen: Uint8Array;
  energy: number;
}

/** Which hypothesis won where. */
export interface Fusion {
  /** Each atom's layer, in the sweep of lowest energy. */
  chosen: Uint8Array;
  /** Eq. 8 at that sweep, for each pixel of an atom: its data term plus its share of messages. */
  beliefs: PerLayerAndAtom;
  sweeps: Sweep[];
  /** The index of the sweep of lowest energy. */
  best: number;
}

/** The steps from the chosen layers to the result. */
export interface Merging {
  /** Each atom has its segment of the layer that won there. */
  chosen: Grouping;
  /** One object's pieces from different layers are joined. */
  joined: Grouping;
  /** Small segments, and those with no contour between them, are merged. */
  merged: Grouping;
}

/** Contours against one hypothesis's borders, at the working size (eq. 2). */
export interface Agreement extends Size {
  /** 0 for neither, 1 for both, 2 for a border alone, 3 for a contour alone. */
  values: Uint8Array;
}

/**
 * One Felzenszwalb run at the working size, stopped part of the way. Not every label is in use:
 * in a merge the larger region keeps its own.
 */
export interface Replay extends Regions {
  /** Each region's mean colour, as in {@link Grouping}. */
  colours: Uint8Array;
  kappa: number;
  /** How many edges the whole run considers. */
  edgeCount: number;
  /** The test of the next edge between two regions, unless the run is over. */
  test?: MergeTest;
}

/** Two regions merge if the edge's weight is within both of their thresholds. */
export interface MergeTest {
  /** The edge's place in order of weight, from 0. */
  edge: number;
  weight: number;
  merges: boolean;
  sides: [MergeSide, MergeSide];
}

/** One of the two regions in a merge test. */
export interface MergeSide {
  label: number;
  /** The edge's end in it. */
  x: number;
  y: number;
  /** |C|, in pixels. */
  size: number;
  /** Int(C): the heaviest edge that it has taken in. */
  internal: number;
  /** Int(C) + κ / |C|. */
  threshold: number;
}
