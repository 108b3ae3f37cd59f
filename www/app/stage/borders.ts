// Borders between regions as smooth lines, of the same width on screen at any zoom.
//
// A canvas takes several frames to stroke the 20,000 short lines of a fine hypothesis, so they are
// drawn into pixels here.

import type { Regions, Size } from "cmmh";

/** A line, with a soft dark halo that keeps it visible on any colour. Widths are in CSS pixels. */
export interface Ink {
  colour: readonly [red: number, green: number, blue: number];
  opacity: number;
  width: number;
  haloOpacity: number;
}

const HALO_WIDTH = 0.8;

/** The pixel for each of 256 levels of nearness, where 0 is `reach` from the line and 255 on it. */
function profileOf(ink: Ink, ratio: number, reach: number): Uint32Array {
  const bytes = new Uint8ClampedArray(4 * 256);
  const cover = (radius: number, distance: number) => Math.min(1, Math.max(0, radius - distance));
  for (let level = 1; level < 256; level++) {
    const distance = reach * Math.sqrt(1 - level / 255);
    const line = ink.opacity * cover((ink.width * ratio) / 2 + 0.5, distance);
    const alpha = line + (1 - line) * ink.haloOpacity * cover(reach, distance);
    bytes.set([...ink.colour.map((channel) => (channel * line) / alpha), 255 * alpha], 4 * level);
  }
  return new Uint32Array(bytes.buffer);
}

let scratch = new Uint8Array();

/** Returns a function that draws one short line. Where lines overlap, the nearest one counts. */
function penFor(image: ImageData, ink: Ink, ratio: number) {
  const { width, height } = image;
  const reach = (ink.width / 2 + (ink.haloOpacity > 0 ? HALO_WIDTH : 0)) * ratio + 0.5;
  const profile = profileOf(ink, ratio, reach);
  const pixels = new Uint32Array(image.data.buffer);
  if (scratch.length < width * height) scratch = new Uint8Array(width * height);
  const nearest = scratch.fill(0, 0, width * height);
  const falloff = 255 / reach ** 2;

  return (x0: number, y0: number, x1: number, y1: number) => {
    const dx = x1 - x0;
    const dy = y1 - y0;
    const inverse = 1 / (dx * dx + dy * dy);
    const left = Math.max(0, Math.ceil(Math.min(x0, x1) - reach));
    const right = Math.min(width - 1, Math.floor(Math.max(x0, x1) + reach));
    const bottom = Math.min(height - 1, Math.floor(Math.max(y0, y1) + reach));
    for (let y = Math.max(0, Math.ceil(Math.min(y0, y1) - reach)); y <= bottom; y++) {
      for (let x = left, at = y * width + left; x <= right; x++, at++) {
        const along = ((x - x0) * dx + (y - y0) * dy) * inverse;
        const t = along < 0 ? 0 : along > 1 ? 1 : along;
        const across = x - x0 - t * dx;
        const down = y - y0 - t * dy;
        const level = (255 - (across * across + down * down) * falloff) | 0;
        if (level > nearest[at]) {
          nearest[at] = level;
          pixels[at] = profile[level];
        }
      }
    }
  };
}

/** A transparent picture, in the memory of `last` if that has the right size. */
export function blank({ width, height }: Size, last?: ImageData): ImageData {
  if (last?.width !== width || last.height !== height) return new ImageData(width, height);
  last.data.fill(0);
  return last;
}

interface Manner {
  ink: Ink;
  /** Canvas pixels for each CSS pixel. */
  ratio: number;
  /** The one label whose border is drawn. By default all are. */
  only?: number;
}

/** Draws the borders of `regions`, stretched over `image`, by marching squares. */
export function paintBorders(
  regions: Regions,
  image: ImageData,
  { ink, ratio, only }: Manner,
): ImageData {
  const { width, height, labels } = regions;
  const line = penFor(image, ink, ratio);
  const [across, down] = [image.width / width, image.height / height];
  const seen = (label: number) => Number(label === only);

  /** The corner at (x, y), between the labels a b above it and c d below. */
  function corner(x: number, y: number, a: number, b: number, c: number, d: number) {
    const cx = x * across - 0.5;
    const cy = y * down - 0.5;
    const north = cy - down / 2;
    const south = cy + down / 2;
    const west = cx - across / 2;
    const east = cx + across / 2;
    if (a === b && c === d && a === c) return;
    if (a === c && b === d) line(cx, north, cx, south);
    else if (a === b && c === d) line(west, cy, east, cy);
    else if (b === c && c === d) line(cx, north, west, cy);
    else if (a === c && c === d) line(cx, north, east, cy);
    else if (a === b && b === d) line(cx, south, west, cy);
    else if (a === b && a === c) line(cx, south, east, cy);
    else {
      if (a !== b) line(cx, cy, cx, north);
      if (c !== d) line(cx, cy, cx, south);
      if (a !== c) line(cx, cy, west, cy);
      if (b !== d) line(cx, cy, east, cy);
    }
  }

  const [first, last] =
    only === undefined ? [0, Infinity] : [labels.indexOf(only), labels.lastIndexOf(only)];
  const bottom = Math.min(Math.floor(last / width) + 1, height - 1);
  for (let y = Math.max(1, Math.floor(first / width)); y <= bottom; y++) {
    let a = labels[(y - 1) * width];
    let c = labels[y * width];
    for (let x = 1; x < width; x++) {
      const b = labels[(y - 1) * width + x];
      const d = labels[y * width + x];
      if (a !== b || c !== d || a !== c) {
        if (only === undefined) corner(x, y, a, b, c, d);
        else if (a === only || b === only || c === only || d === only)
          corner(x, y, seen(a), seen(b), seen(c), seen(d));
      }
      a = b;
      c = d;
    }
  }
  return image;
}
