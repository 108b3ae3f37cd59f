import { SegmentAt } from "../inspect/MapLayers";
import { Marker } from "../stage/layers";
import { layerIn } from "../state/route";
import { probed, probedAtom, walk } from "./walk";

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
