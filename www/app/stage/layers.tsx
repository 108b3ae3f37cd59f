// What a stage can show. Each layer has its own canvas, so one can change without the others.

import { type Box, paintRegions, type Regions } from "cmmh";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";

import { Canvas } from "../ui/Canvas";
import { type Ink, paintBorders } from "./borders";
import { type Patch, type Point, toStage, useView, type View, visiblePatch } from "./view";

/** Magnified more than this, pixels are shown as squares. */
const SHARP_ABOVE = 4;

export const INKS = {
  onPhoto: { colour: [255, 255, 255], opacity: 1, width: 1.4, haloOpacity: 0.4 },
  onColour: { colour: [16, 18, 24], opacity: 0.6, width: 1, haloOpacity: 0 },
  faint: { colour: [255, 255, 255], opacity: 0.5, width: 0.8, haloOpacity: 0 },
  bold: { colour: [255, 255, 255], opacity: 1, width: 2.6, haloOpacity: 0.8 },
} satisfies Record<string, Ink>;

/** Pixels stretched over the whole picture, or over `place` on the stage. */
export function Raster({ image, place }: { image: ImageData; place?: Box }) {
  const view = useView();
  const { x, y, width, height } = place ?? view.placed;
  const style = {
    translate: `${x}px ${y}px`,
    width: `${width}px`,
    height: `${height}px`,
    imageRendering: width / image.width > SHARP_ABOVE ? "pixelated" : "auto",
  };
  return <Canvas class="layer" image={image} style={style} />;
}

function bordersOf({ regions, place }: Patch, ink: Ink, { ratio }: View): ImageData {
  const [width, height] = [place.width, place.height].map((side) => Math.ceil(side * ratio));
  return paintBorders(regions, { width, height }, ink, ratio);
}

interface SegmentsProps {
  regions: Regions;
  /** RGBA for each label, to fill the regions with. */
  colours?: Uint8Array;
  /** To draw their borders with. */
  ink?: Ink;
}

/** Regions, filled or outlined or both. */
export function Segments({ regions, colours, ink }: SegmentsProps) {
  const view = useView();
  const patch = useMemo(() => visiblePatch(view, regions), [view, regions]);
  const fill = useMemo(
    () => colours && paintRegions(patch.regions, colours),
    [patch.regions, colours],
  );
  const borders = useMemo(() => ink && bordersOf(patch, ink, view), [patch, ink]);
  return (
    <>
      {fill && <Raster image={fill} place={patch.place} />}
      {borders && <Raster image={borders} place={patch.place} />}
    </>
  );
}

/** Nothing outside, and a thin white veil inside. */
const VEIL = Uint8Array.of(0, 0, 0, 0, 255, 255, 255, 56);

interface HighlightProps {
  regions: Regions;
  label: number;
  /** The region's box, if it is known, which spares looking at the rest. */
  box?: Box;
  /** Whether to leave its colours as they are, as on a map that has a legend. */
  outlineOnly?: boolean;
}

/** Makes one region stand out. */
export function Highlight({ regions, label, box, outlineOnly }: HighlightProps) {
  const view = useView();
  const { place, veil, outline } = useMemo(() => {
    const { regions: all, place } = visiblePatch(view, regions, box);
    const labels = new Uint32Array(all.labels.length);
    for (let i = 0; i < labels.length; i++) if (all.labels[i] === label) labels[i] = 1;
    const one = { ...all, count: 1, labels };
    return {
      place,
      veil: outlineOnly ? undefined : paintRegions(one, VEIL),
      outline: bordersOf({ regions: one, place }, INKS.bold, view),
    };
  }, [view, regions, label, outlineOnly]);
  return (
    <>
      {veil && <Raster image={veil} place={place} />}
      <Raster image={outline} place={place} />
    </>
  );
}

/** SVG shapes in the stage's CSS pixels. */
export function Overlay({ children }: { children: ComponentChildren }) {
  const { stage } = useView();
  return (
    <svg class="layer" width={stage.width} height={stage.height} aria-hidden="true">
      {children}
    </svg>
  );
}

/** A ring around one pixel, and with `row` a line through it across the picture. */
export function Marker({ at: [x, y], row }: { at: Point; row?: boolean }) {
  const view = useView();
  const [cx, cy] = toStage(view, [Math.floor(x) + 0.5, Math.floor(y) + 0.5]);
  const ring = `M${cx - 8} ${cy}a8 8 0 1 0 16 0a8 8 0 1 0-16 0M${cx} ${cy}h0.01`;
  const line = `M${view.placed.x} ${cy}H${cx - 8}M${cx + 8} ${cy}H${view.placed.x + view.placed.width}`;
  const path = row ? ring + line : ring;
  return (
    <Overlay>
      <path class="marker-halo" d={path} />
      <path class="marker" d={path} />
    </Overlay>
  );
}
