// Small copies of maps, for pickers and filmstrips.

import {
  type Grouping,
  paintRegions,
  paintScale,
  regionsOf,
  stableColours,
  type Volume,
} from "cmmh";
import type { ComponentChildren } from "preact";
import { useId, useMemo } from "preact/hooks";

import { sampled } from "../stage/view";
import type { Look } from "../state/route";
import { Canvas } from "../ui/Canvas";
import type { AtomMap } from "./maps";

const SIDE = 160;

/** The same volume, on fewer pixels. */
export function shrunk(volume: Volume): Volume {
  const { width, height, atoms, alpha } = volume;
  const step = Math.max(1, Math.max(width, height) / SIDE);
  const shrink = (labels: Uint32Array) =>
    sampled({ width, height, count: 0, labels }, { x: 0, y: 0, width, height }, step);
  const { labels, count, ...size } = shrink(atoms);
  const smallAlpha = alpha && Uint8Array.from(shrink(Uint32Array.from(alpha)).labels);
  return { ...volume, ...size, atoms: labels, alpha: smallAlpha };
}

const distinctColours = new WeakMap<Grouping, Uint8Array>();

/** A grouping's colours as the stage shows them. Outlines would not show at this size. */
export function coloursOf(volume: Volume, grouping: Grouping, look: Look): Uint8Array {
  if (look !== "labels") return grouping.colours;
  const colours = distinctColours.get(grouping) ?? stableColours(regionsOf(volume, grouping));
  distinctColours.set(grouping, colours);
  return colours;
}

interface MiniatureProps {
  volume: Volume;
  /** From {@link shrunk}. */
  small: Volume;
  map: AtomMap;
  look: Look;
}

export function Miniature({ volume, small, map, look }: MiniatureProps) {
  const image = useMemo(
    () =>
      "grouping" in map
        ? paintRegions(regionsOf(small, map.grouping), coloursOf(volume, map.grouping, look))
        : paintScale(small, map.values, map.range),
    [small, "grouping" in map ? map.grouping : map.values, look],
  );
  return <Canvas image={image} aria-hidden="true" />;
}

interface PickerProps {
  /** The chosen one's `value`. */
  value: string;
  among: { value: string; label: ComponentChildren; miniature: ComponentChildren }[];
  onChange: (value: string) => void;
}

/** Radio buttons that each show the map they stand for. */
export function MapPicker({ value, among, onChange }: PickerProps) {
  const name = useId();
  return (
    <div class="map-picker" role="radiogroup" aria-label="Map">
      {among.map((one) => (
        <label key={one.value}>
          <input
            type="radio"
            name={name}
            checked={one.value === value}
            onChange={() => onChange(one.value)}
          />
          {one.miniature}
          <span>{one.label}</span>
        </label>
      ))}
    </div>
  );
}
