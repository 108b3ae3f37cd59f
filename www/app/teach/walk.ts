// What the steps of the guided walk share.

import { computed } from "@preact/signals";
import type { CostTerm, Settings } from "cmmh";
import type { ComponentType } from "preact";

import { clamp, indexIn, type Point } from "../stage/view";
import { settingsOf, walkChanges, walkOptions, walkPreset } from "../state/options";
import { opened, pinned, pointer } from "../state/pictures";
import { analyse, type Analysis, ofPicture } from "../state/results";
import { probe } from "../state/route";
import { remSize } from "../ui/SvgFigure";
import { printed } from "./tex";

export interface Step {
  title: string;
  /** Its stage of the method. The overview has none. */
  block: string;
  /** The stage, and the controls under it. */
  Scene: ComponentType;
  /** A few sentences, the equation, and one thing to try. */
  Lesson: ComponentType;
}

const analysis = ofPicture((session, control) => analyse(session, walkOptions.value, control));

/** The present step's preset on the open picture. A run of the other preset has other costs. */
export const walk = computed(() =>
  analysis.value?.options.preset === walkPreset.value ? analysis.value : undefined,
);

export const contourMap = ofPicture((session, control) =>
  session.contours({ ...walkOptions.value, ...control }),
);

export const walkSettings = computed(() => settingsOf(walkOptions.value));

export function change(name: keyof Settings, value: unknown): void {
  walkChanges.value = { ...walkChanges.value, [name]: value };
}

/**
 * The probe follows the pointer, and goes back to where it was pinned. It stays within the part of
 * the picture that was segmented, so that the numbers are those of the pixel that it marks.
 */
export const probed = computed<Point>(() => {
  const [[x, y], box] = [pointer.value ?? pinned.value, walk.value?.volume.covers];
  if (!box) return [x, y];
  return [clamp(x, box.x, box.x + box.width - 1), clamp(y, box.y, box.y + box.height - 1)];
});

export function pin([x, y]: Point): void {
  probe.value = [Math.floor(x), Math.floor(y)];
}

/** Costs are the same all over an atom, so most moves of the probe change nothing. */
export const probedAtom = computed(() => {
  const [volume, session] = [walk.value?.volume, opened.value?.session];
  return volume && session ? volume.atoms[indexIn(volume, session, probed.value)] : 0;
});

/** The probed pixel's value in each hypothesis. */
export function atProbe(table: Float32Array[]): number[] {
  return table.map((values) => values[probedAtom.value]);
}

/** Ψ of one of the paper's costs, as `src/costs/mod.rs` has it, from the deviation as it is printed. */
export function penaltyOf({ deviation = 0 }: CostTerm, cost: number): number {
  return 1 - Math.exp(-(cost ** 2) / Math.max(2 * printed(deviation, 3), 1e-6));
}

/** The paper's two costs. */
export function termsOf({ costs }: Analysis): Record<"edge" | "stability", CostTerm> {
  const named = (wanted: string) => costs.terms.find(({ name }) => name === wanted) as CostTerm;
  return { edge: named("edge"), stability: named("stability") };
}

export const COST_COLOURS = { edge: "var(--series-1)", stability: "var(--series-2)" };

export const COST_KEY = [
  { colour: COST_COLOURS.edge, label: "Edge" },
  { colour: COST_COLOURS.stability, label: "Stability" },
];

/** The size of the walk's small plots, which follows that of the type. */
export function smallPlot() {
  const rem = remSize();
  return { height: 9.4 * rem, marginTop: 1.1 * rem, marginRight: 10 };
}

/** An axis of hypotheses, numbered from 1. */
export function hypothesisAxis(count: number) {
  const tens = Array.from({ length: Math.floor(count / 10) }, (_, index) => 10 * (index + 1));
  return { label: "Hypothesis", domain: [1, count], ticks: [1, ...tens], tickFormat: "d" };
}
