// Where the picture lies on the stage.

import type { Box, Regions, Size } from "cmmh";
import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";

/** In the picture's pixels, unless said otherwise. */
export type Point = readonly [x: number, y: number];

export interface View {
  picture: Size;
  /** The stage, in CSS pixels. */
  stage: Size;
  /** The whole picture on the stage, in CSS pixels. Zoomed in, it reaches past the edges. */
  placed: Box;
  /** CSS pixels for each pixel of the picture. */
  scale: number;
  /** Canvas pixels for each CSS pixel. */
  ratio: number;
}

export const ViewContext = createContext<View | undefined>(undefined);

/** The view of the stage that a layer is in. */
export function useView(): View {
  const view = useContext(ViewContext);
  if (!view) throw new Error("a layer must be inside a Stage");
  return view;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function toStage({ placed, scale }: View, [x, y]: Point): Point {
  return [placed.x + x * scale, placed.y + y * scale];
}

export function toPicture({ placed, scale }: View, [x, y]: Point): Point {
  return [(x - placed.x) / scale, (y - placed.y) / scale];
}

export function contains({ width, height }: Size, [x, y]: Point): boolean {
  return x >= 0 && y >= 0 && x < width && y < height;
}

/** A map at any size, of the whole picture or of the part that it `covers`. */
export type MapSize = Size & { covers?: Box };

/** The view in which a part of the picture is all that there is. */
export function narrowed(view: View, part: Box | undefined): View {
  return part ? { ...view, placed: placeOf(view, view.picture, part) } : view;
}

/** The map's pixel that is nearest to a point of the picture. */
export function pixelIn(map: MapSize, { width, height }: Size, [x, y]: Point): Point {
  const part = map.covers ?? { x: 0, y: 0, width, height };
  const nearest = (at: number, length: number, pixels: number) =>
    clamp(Math.floor(((at + 0.5) * pixels) / length), 0, pixels - 1);
  return [
    nearest(Math.floor(x) - part.x, part.width, map.width),
    nearest(Math.floor(y) - part.y, part.height, map.height),
  ];
}

/** The index of {@link pixelIn}. */
export function indexIn(map: MapSize, picture: Size, point: Point): number {
  const [x, y] = pixelIn(map, picture, point);
  return y * map.width + x;
}

/** The pixels of a map that are on the stage, and one more on each side. */
export function visibleBox({ placed, stage }: View, map: Size): Box {
  const span = (start: number, length: number, room: number, pixels: number) => {
    const first = clamp(Math.floor((-start / length) * pixels) - 1, 0, pixels - 1);
    const end = clamp(Math.ceil(((room - start) / length) * pixels) + 1, first + 1, pixels);
    return [first, end - first];
  };
  const [x, width] = span(placed.x, placed.width, stage.width, map.width);
  const [y, height] = span(placed.y, placed.height, stage.height, map.height);
  return { x, y, width, height };
}

/** Where a box of a map's pixels lies on the stage. */
export function placeOf({ placed }: View, map: Size, box: Box): Box {
  const [across, down] = [placed.width / map.width, placed.height / map.height];
  return {
    x: placed.x + box.x * across,
    y: placed.y + box.y * down,
    width: box.width * across,
    height: box.height * down,
  };
}

/** The middle pixel of each `step` × `step` block of a box. */
export function sampled(regions: Regions, box: Box, step: number): Regions {
  const [width, height] = [box.width, box.height].map((side) => Math.ceil(side / step));
  const middle = (first: number, index: number, size: number) =>
    Math.min(first + Math.floor((index + 0.5) * step), size - 1);
  const columns = Int32Array.from({ length: width }, (_, x) => middle(box.x, x, regions.width));
  const labels = new Uint32Array(width * height);
  for (let y = 0; y < height; y++) {
    const row = middle(box.y, y, regions.height) * regions.width;
    for (let x = 0; x < width; x++) labels[y * width + x] = regions.labels[row + columns[x]];
  }
  return { width, height, count: regions.count, labels };
}

/** A part of a label map. */
export interface Patch {
  regions: Regions;
  /** What it covers, in the pixels of the whole map. */
  box: Box;
}

/**
 * What can be seen of a label map, with at most one label for each CSS pixel. Drawing this costs
 * the same for a picture of any size.
 */
export function visiblePatch(view: View, regions: Regions): Patch {
  const step = Math.max(1, regions.width / view.placed.width);
  const box = visibleBox(view, regions);
  const isWhole = step === 1 && box.width === regions.width && box.height === regions.height;
  const part = isWhole ? regions : sampled(regions, box, step);
  return { regions: part, box: { ...box, width: part.width * step, height: part.height * step } };
}

/** How long the zoom must be still to count as at rest. */
const REST_MS = 120;

/** The view as it last was at rest, for what is too slow to follow a gesture. */
export function useRestedView(): View {
  const view = useView();
  const [rested, setRested] = useState(view);
  useEffect(() => {
    const timer = setTimeout(setRested, REST_MS, view);
    return () => clearTimeout(timer);
  }, [view]);
  // A new size of stage, or of saved picture, is no gesture.
  return view.stage === rested.stage &&
    view.ratio === rested.ratio &&
    view.picture === rested.picture
    ? rested
    : view;
}
