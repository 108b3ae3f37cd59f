// What a viewer can show, and how each view is painted.

import type { SegmentOptions } from "../options.js";
import * as paint from "../paint.js";
import type { Box, CostTerm, Regions, Segment, Segmentation, Size } from "../results.js";
import type { Session } from "../session.js";

/** A picture segmented under one set of options. */
export interface Scene {
  session: Session;
  options: SegmentOptions;
  /** At the size at which it is shown. */
  picture: ImageData;
  /** The result at that size too. */
  shown: Regions;
  result: Segmentation;
  segments: Segment[];
}

/** A view whose data have arrived, so that the slider can move without waiting. */
export interface Painter {
  paint(layer: number): ImageData;
  /** The part of the picture that it paints, if it shows a map of the working size. */
  covers?: Box;
  /** The number of hypotheses, if the view shows one of them. */
  layers?: number;
  /** The number of segments in each of them. */
  counts?: number[];
  /** The ends of its colour scale, if it has one. */
  range?: paint.Range;
}

export interface View {
  title: string;
  /** Whether it has a slider over the hypotheses, and a legend. Their room is kept from the start. */
  hasLayers?: boolean;
  hasLegend?: boolean;
  load(scene: Scene): Painter | Promise<Painter>;
}

function costView(title: string, name?: CostTerm["name"]): View {
  return {
    title,
    hasLayers: true,
    hasLegend: true,
    async load({ session, options }) {
      const [volume, costs] = await Promise.all([session.volume(options), session.costs(options)]);
      const values = costs.terms.find((term) => term.name === name)?.penalty ?? costs.combined;
      const range = paint.rangeOf(values);
      const [layers, counts] = [values.length, volume.layers.map(({ count }) => count)];
      return {
        layers,
        counts,
        range,
        covers: volume.covers,
        paint: (layer) => paint.paintScale(volume, values[layer], range),
      };
    },
  };
}

export const VIEWS = {
  result: {
    title: "Result",
    load: ({ shown, segments }) => ({
      paint: () => paint.paintRegions(shown, paint.meanColours(segments)),
    }),
  },
  outlines: {
    title: "Outlines",
    load: ({ shown, picture }) => ({
      paint: () => {
        const copy = new ImageData(picture.data.slice(), picture.width);
        return paint.paintOutlines(shown, [255, 230, 0], copy);
      },
    }),
  },
  picture: { title: "Picture", load: ({ picture }) => ({ paint: () => picture }) },
  contours: {
    title: "Contours",
    hasLegend: true,
    async load({ session, options }) {
      const contours = await session.contours(options);
      const range = [0, 1] as const;
      return {
        range,
        covers: contours.covers,
        paint: () => paint.paintScale(contours, contours.strength, range),
      };
    },
  },
  hypotheses: {
    title: "Hypotheses",
    hasLayers: true,
    async load({ session, options }) {
      const volume = await session.volume(options);
      return {
        layers: volume.layers.length,
        counts: volume.layers.map(({ count }) => count),
        covers: volume.covers,
        paint(layer) {
          const regions = paint.regionsOf(volume, volume.layers[layer]);
          return paint.paintRegions(regions, paint.stableColours(regions));
        },
      };
    },
  },
  edge: /* @__PURE__ */ costView("Edge cost", "edge"),
  stability: /* @__PURE__ */ costView("Stability cost", "stability"),
  combined: /* @__PURE__ */ costView("Combined cost"),
  winner: {
    title: "Winner",
    hasLegend: true,
    async load({ session, options }) {
      const [volume, fusion] = await Promise.all([
        session.volume(options),
        session.fusion(options),
      ]);
      const last = volume.layers.length - 1;
      // The legend counts hypotheses from 1, as the slider's caption does.
      return {
        range: [1, last + 1],
        covers: volume.covers,
        paint: () => paint.paintScale(volume, fusion.chosen, [0, last]),
      };
    },
  },
} satisfies Record<string, View>;

export type ViewName = keyof typeof VIEWS;

/** The labels at the middle of each pixel of a smaller picture. */
export function sampled(regions: Regions, { width, height }: Size): Regions {
  if (width === regions.width && height === regions.height) return regions;
  const labels = new Uint32Array(width * height);
  for (let y = 0; y < height; y++) {
    const row = Math.floor(((y + 0.5) * regions.height) / height) * regions.width;
    for (let x = 0; x < width; x++) {
      labels[y * width + x] = regions.labels[row + Math.floor(((x + 0.5) * regions.width) / width)];
    }
  }
  return { width, height, count: regions.count, labels };
}

/** A veil over everything but one segment. */
export function paintVeil(shown: Regions, label: number): ImageData {
  const colours = new Uint8Array(4 * (shown.count + 1));
  for (let other = 1; other <= shown.count; other++)
    colours[4 * other + 3] = other === label ? 0 : 150;
  return paint.paintRegions(shown, colours);
}
