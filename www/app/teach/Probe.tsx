import { paintScale } from "cmmh";
import { useMemo } from "preact/hooks";

import { SegmentAt } from "../inspect/MapLayers";
import { figureName } from "../pictures/PictureStage";
import { Marker, Raster } from "../stage/layers";
import { layerIn } from "../state/route";
import { Trace, type TraceProps } from "./Trace";
import { contourMap, probed, probedAtom, walk } from "./walk";

/** The probe's ring. It is a component of its own so that moving it redraws nothing else. */
export function ProbeMarker({ row }: { row?: boolean }) {
  return <Marker at={probed.value} row={row} />;
}

/** The probed pixel's segment, in the hypothesis under the slider. */
export function ProbedSegment() {
  const volume = walk.value?.volume;
  if (!volume) return null;
  return (
    <SegmentAt volume={volume} grouping={volume.layers[layerIn(volume)]} atom={probedAtom.value} />
  );
}

/** A plot of the probed pixel, with the hypothesis under the slider marked. */
export function ProbeTrace(props: Omit<TraceProps, "name" | "now">) {
  const volume = walk.value?.volume;
  return <Trace {...props} name={figureName(props.title)} now={volume && layerIn(volume)} />;
}

/** The contours' strength, or only the thin lines that count as contours. */
export function ContourLayer({ isThin }: { isThin?: boolean }) {
  const now = contourMap.value;
  const image = useMemo(
    () => now && paintScale(now, isThin ? now.thin : now.strength, [0, 1]),
    [now, isThin],
  );
  return image ? <Raster image={image} covers={now?.covers} /> : null;
}
