// Results as pictures. Each painter makes a new ImageData, or fills `into` if that has the right
// size, which spares an allocation a frame while a slider moves.

import { interpolateViridis } from "d3-scale-chromatic";

import type { Grouping, Regions, Segment, Size, Volume, WorkingMap } from "./results.js";

/** Red, green, blue and optionally alpha, each from 0 to 255. */
export type Rgb = readonly [number, number, number, number?];

/** A pixel as a little-endian `Uint32Array` sees it. Every platform with wasm is little-endian. */
function pack([red, green, blue, alpha = 255]: Rgb): number {
  return red | (green << 8) | (blue << 16) | (alpha << 24);
}

function imageOf({ width, height }: Size, into?: ImageData): [ImageData, Uint32Array] {
  const fits = into?.width === width && into.height === height;
  const image = fits ? into : new ImageData(width, height);
  return [image, new Uint32Array(image.data.buffer, image.data.byteOffset, width * height)];
}

function lookUp(indices: Uint32Array, table: Uint32Array, out: Uint32Array): void {
  for (let i = 0; i < out.length; i++) out[i] = table[indices[i]];
}

function clearTransparent({ alpha }: Volume, out: Uint32Array): void {
  if (!alpha) return;
  for (let i = 0; i < out.length; i++) if (alpha[i] === 0) out[i] = 0;
}

/** A layer of the volume, or a step of merging, as one label for each working pixel. */
export function regionsOf(
  volume: Volume,
  grouping: Pick<Grouping, "count" | "segments">,
): Regions & WorkingMap {
  const labels = new Uint32Array(volume.atoms.length);
  lookUp(volume.atoms, grouping.segments, labels);
  clearTransparent(volume, labels);
  const { width, height, covers } = volume;
  return { width, height, covers, count: grouping.count, labels };
}

/** Fills each region with its colour: the RGBA of label `l` starts at `colours[4 * l]`. */
export function paintRegions(regions: Regions, colours: Uint8Array, into?: ImageData): ImageData {
  const [image, pixels] = imageOf(regions, into);
  lookUp(regions.labels, new Uint32Array(colours.slice().buffer), pixels);
  return image;
}

/** The segments' mean colours, for {@link paintRegions}. */
export function meanColours(segments: readonly Segment[]): Uint8Array {
  const colours = new Uint32Array(segments.length + 1);
  for (const { label, colour } of segments) colours[label] = pack(colour);
  return new Uint8Array(colours.buffer);
}

/** The `n`th of an endless list of colours, in which near neighbours differ most. */
function distinctColour(n: number): number {
  const hue = ((n * 0.618034) % 1) * 2 * Math.PI;
  const lightness = 120 + 80 * ((n * 0.754878) % 1);
  const channel = (third: number) => lightness + 55 * Math.cos(hue - (third * 2 * Math.PI) / 3);
  return pack([channel(0), channel(1), channel(2)]);
}

const PROBES = 16_384;
let palette: Uint32Array | undefined;

/**
 * Distinct colours for {@link paintRegions}, which a segment keeps from one hypothesis or result
 * to the next.
 *
 * A fixed sequence of points covers the picture ever more densely, and the first to hit a
 * segment gives its colour. When two segments merge, the whole keeps the colour of one of them,
 * usually the larger. In a video's frame, a segment's track gives its colour.
 */
export function stableColours(regions: Regions & { tracks?: Uint32Array }): Uint8Array {
  const { width, height, count, labels, tracks } = regions;
  if (tracks) return new Uint8Array(tracks.map((track) => track && distinctColour(track)).buffer);
  const distinct = (palette ??= new Uint32Array(PROBES).map((_, n) => distinctColour(n)));
  const colours = new Uint32Array(count + 1).map((_, label) => distinct[label % PROBES]);
  for (let n = PROBES - 1; n >= 0; n--) {
    // Roberts's R2 sequence.
    const x = Math.floor(((0.5 + n * 0.7548776662) % 1) * width);
    const y = Math.floor(((0.5 + n * 0.569840291) % 1) * height);
    colours[labels[y * width + x]] = distinct[n];
  }
  colours[0] = 0;
  return new Uint8Array(colours.buffer);
}

/** Draws the borders between regions onto `over`, or onto a transparent picture. */
export function paintOutlines(regions: Regions, colour: Rgb, over?: ImageData): ImageData {
  const { width, height, labels } = regions;
  const [image, pixels] = imageOf(regions, over);
  const ink = pack(colour);
  for (let y = 0; y < height; y++) {
    const below = y + 1 < height ? width : 0;
    const last = (y + 1) * width - 1;
    for (let i = y * width; i <= last; i++) {
      const label = labels[i];
      if (label !== labels[i + below] || (i < last && label !== labels[i + 1])) pixels[i] = ink;
    }
  }
  return image;
}

/** The CSS colour at `t`, from 0 to 1, on the perceptual scale of {@link paintScale} (viridis). */
export function scaleColour(t: number): string {
  return interpolateViridis(t);
}

let scale: Uint32Array | undefined;

function coloursOnScale(values: ArrayLike<number>, [low, high]: Range, out: Uint32Array): void {
  scale ??= new Uint32Array(256).map((_, level) => {
    const rgb = parseInt(scaleColour(level / 255).slice(1), 16);
    return pack([rgb >> 16, (rgb >> 8) & 255, rgb & 255]);
  });
  const gain = high > low ? 255 / (high - low) : 0;
  for (let i = 0; i < out.length; i++) {
    out[i] = scale[Math.max(0, Math.min(255, Math.round((values[i] - low) * gain)))];
  }
}

/** The values at the two ends of a scale. */
export type Range = readonly [low: number, high: number];

/** The lowest and highest value in any of `layers`, so that one scale serves them all. */
export function rangeOf(layers: readonly Iterable<number>[]): Range {
  let [low, high] = [Infinity, -Infinity];
  for (const values of layers) {
    for (const value of values) {
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return [low, high];
}

/**
 * Paints values on the perceptual scale. With a volume there is one value for each atom (a
 * layer's costs, the chosen layers), and with a plain size one for each pixel (contours).
 */
export function paintScale(
  on: Volume | Size,
  values: ArrayLike<number>,
  range: Range,
  into?: ImageData,
): ImageData {
  const [image, pixels] = imageOf(on, into);
  if ("atoms" in on) {
    const perAtom = new Uint32Array(on.atomCount);
    coloursOnScale(values, range, perAtom);
    lookUp(on.atoms, perAtom, pixels);
    clearTransparent(on, pixels);
  } else {
    coloursOnScale(values, range, pixels);
  }
  return image;
}
