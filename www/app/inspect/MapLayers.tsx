import { type Grouping, paintScale, regionsOf, type Volume } from "cmmh";
import { useCallback, useMemo } from "preact/hooks";

import { Painted } from "../pictures/Painted";
import { Highlight, INKS, Raster, Segments } from "../stage/layers";
import type { Look } from "../state/route";
import type { AtomMap, ValueMap } from "./maps";

/** A grouping's label for each working pixel. */
export function useRegions(volume: Volume, grouping: Grouping) {
  return useMemo(() => regionsOf(volume, grouping), [volume, grouping]);
}

interface GroupingProps {
  volume: Volume;
  grouping: Grouping;
}

export function GroupingLayers({ volume, grouping, look }: GroupingProps & { look: Look }) {
  return <Painted regions={useRegions(volume, grouping)} means={grouping.colours} look={look} />;
}

export function FaintBorders({ volume, grouping }: GroupingProps) {
  return <Segments regions={useRegions(volume, grouping)} ink={INKS.faint} />;
}

/** Outlines the segment that holds an atom. */
export function SegmentAt({ volume, grouping, atom }: GroupingProps & { atom: number }) {
  return <Highlight regions={useRegions(volume, grouping)} label={grouping.segments[atom]} />;
}

function ValueLayer({ volume, map: { values, range } }: { volume: Volume; map: ValueMap }) {
  const paint = useCallback(
    (last?: ImageData) => paintScale(volume, values, range, last),
    [volume, values, ...range],
  );
  return <Raster image={paint} covers={volume.covers} columns={volume.width} />;
}

/** One map on a stage. `look` is for segments; values always use the perceptual scale. */
export function MapLayers({ volume, map, look }: { volume: Volume; map: AtomMap; look: Look }) {
  return "grouping" in map ? (
    <GroupingLayers volume={volume} grouping={map.grouping} look={look} />
  ) : (
    <ValueLayer volume={volume} map={map} />
  );
}
