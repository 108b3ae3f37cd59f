// What a stage can show. Each layer has its own canvas, so one can change without the others.

import { type Box, paintRegions, type Regions } from "cmmh";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";

import { Canvas, type Painter } from "../ui/Canvas";
import { blank, type Ink, paintBorders } from "./borders";
import {
  type MapSize,
  narrowed,
  placeOf,
  type Point,
  toStage,
  useRestedView,
  useView,
  visiblePatch,
} from "./view";

/** Magnified more than this, pixels are shown as squares. */
const SHARP_ABOVE = 4;
/** A map of more labels than this is stretched during a zoom, and drawn again when that rests. */
const LARGE_MAP = 1_000_000;

export const INKS = {
  onPhoto: { colour: [255, 255, 255], opacity: 1, width: 1.4, haloOpacity: 0.4 },
  onColour: { colour: [16, 18, 24], opacity: 0.6, width: 1, haloOpacity: 0 },
  faint: { colour: [255, 255, 255], opacity: 0.5, width: 0.8, haloOpacity: 0 },
  bold: { colour: [255, 255, 255], opacity: 1, width: 2.6, haloOpacity: 0.8 },
} satisfies Record<string, Ink>;

interface RasterProps {
  image: ImageData | Painter;
  /** Where it lies on the stage. By default it covers the whole picture. */
  place?: Box;
  /** Or else the part of the picture that it covers. */
  covers?: Box;
  /** A painter's width in pixels, if they should show as squares when magnified. */
  columns?: number;
}

export function Raster({ image, place, covers, columns = Infinity }: RasterProps) {
  const view = useView();
  const { x, y, width, height } = place ?? narrowed(view, covers).placed;
  const magnified = width / (image instanceof ImageData ? image.width : columns);
  const style = {
    translate: `${x}px ${y}px`,
    width: `${width}px`,
    height: `${height}px`,
    imageRendering: magnified > SHARP_ABOVE ? "pixelated" : "auto",
  };
  return <Canvas class="layer" image={image} style={style} />;
}

interface SegmentsProps {
  regions: Regions & MapSize;
  /** RGBA for each label, to fill the regions with. */
  colours?: Uint8Array;
  /** To draw their borders with. */
  ink?: Ink;
  /** The one label whose border is drawn. By default all are. */
  only?: number;
}

/** Regions, filled or outlined or both. */
export function Segments({ regions, colours, ink, only }: SegmentsProps) {
  const [whole, rested] = [useView(), useRestedView()];
  const followed = regions.labels.length > LARGE_MAP ? rested : whole;
  const view = narrowed(whole, regions.covers);
  const drawnFor = useMemo(() => narrowed(followed, regions.covers), [followed, regions]);
  const patch = useMemo(() => visiblePatch(drawnFor, regions), [drawnFor, regions]);

  const fill = useMemo<Painter | undefined>(
    () => colours && ((last) => paintRegions(patch.regions, colours, last)),
    [patch.regions, colours],
  );
  const borders = useMemo<Painter | undefined>(() => {
    const { ratio } = drawnFor;
    const covered = placeOf(drawnFor, regions, patch.box);
    const size = {
      width: Math.ceil(covered.width * ratio),
      height: Math.ceil(covered.height * ratio),
    };
    return ink && ((last) => paintBorders(patch.regions, blank(size, last), { ink, ratio, only }));
  }, [patch, ink, only]);

  const place = placeOf(view, regions, patch.box);
  return (
    <>
      {fill && <Raster image={fill} place={place} columns={patch.regions.width} />}
      {borders && <Raster image={borders} place={place} />}
    </>
  );
}

/** Outlines one region boldly. */
export function Highlight({ regions, label }: { regions: Regions; label: number }) {
  return <Segments regions={regions} ink={INKS.bold} only={label} />;
}

interface VeilProps {
  regions: Regions;
  label: number;
  /** The RGBA laid over the region, and over all the others. */
  inside: readonly number[];
  outside: readonly number[];
}

/** Outlines one region boldly, and sets it off from the rest with a veil. */
export function Spotlight({ regions, label, inside, outside }: VeilProps) {
  const colours = useMemo(() => {
    const veil = new Uint8Array(4 * (regions.count + 1));
    for (let other = 1; other <= regions.count; other++)
      veil.set(other === label ? inside : outside, 4 * other);
    return veil;
  }, [regions, label]);
  return <Segments regions={regions} colours={colours} ink={INKS.bold} only={label} />;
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

/** A few words beside a point, on the side that has room. */
export function Readout({ at, children }: { at: Point; children: string }) {
  const view = useView();
  const [x, y] = toStage(view, at);
  const isRight = x > view.stage.width / 2;
  return (
    <Overlay>
      <text
        class="readout"
        x={x + (isRight ? -16 : 16)}
        y={Math.max(20, y - 16)}
        text-anchor={isRight ? "end" : "start"}
      >
        {children}
      </text>
    </Overlay>
  );
}
