// The maps of one run. Each is a grouping of the atoms or a value for each atom.

import { type CostTerm, type Grouping, type Range, rangeOf } from "cmmh";

import type { Analysis } from "../state/results";
import type { Key } from "../ui/Legend";

interface Named {
  /** Its name in the URL. */
  value: string;
  label: string;
}

export interface GroupingMap extends Named {
  grouping: Grouping;
}

export interface ValueMap extends Named {
  values: ArrayLike<number>;
  /** The same for every layer, so that a colour means one thing as the slider moves. */
  range: Range;
  legend: Key;
}

export type AtomMap = GroupingMap | ValueMap;

export const COST_NAMES: Record<CostTerm["name"], string> = {
  edge: "Edge cost",
  stability: "Stability cost",
  learned: "Learned cost",
};

export function hypothesisMap({ volume }: Analysis, layer: number): GroupingMap {
  return { value: "hypothesis", label: "Hypothesis", grouping: volume.layers[layer] };
}

export function penaltyMap({ name, penalty }: CostTerm, layer: number): ValueMap {
  const legend = { low: "0 good", high: "1 poor" };
  return { value: name, label: COST_NAMES[name], values: penalty[layer], range: [0, 1], legend };
}

const combinedRanges = new WeakMap<object, Range>();

export function combinedMap({ costs }: Analysis, layer: number): ValueMap {
  const range = combinedRanges.get(costs) ?? [0, Math.max(1, rangeOf(costs.combined)[1])];
  combinedRanges.set(costs, range);
  const legend = { low: "0 good", high: `${Number(range[1].toFixed(2))} poor` };
  return {
    value: "combined",
    label: "Combined cost",
    values: costs.combined[layer],
    range,
    legend,
  };
}

export function winnerMap({ volume, fusion }: Analysis, chosen = fusion.chosen): ValueMap {
  const count = volume.layers.length;
  const legend = { low: "1 fine", high: `${count} coarse` };
  return { value: "winner", label: "Winner", values: chosen, range: [0, count - 1], legend };
}

export function resultMap({ merging }: Analysis): GroupingMap {
  return { value: "result", label: "Result", grouping: merging.merged };
}
