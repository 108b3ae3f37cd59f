// What the steps of the guided walk share.

import { computed } from "@preact/signals";
import type { CostTerm, Settings } from "cmmh";
import type { ComponentType } from "preact";

import { clamp, indexIn, type Point } from "../stage/view";
import { settingsOf, walkChanges, walkOptions } from "../state/options";
import { opened, pinned, pointer } from "../state/pictures";
import { analyse, type Analysis, ofPicture } from "../state/results";
import { probe } from "../state/route";

export interface Step {
  title: string;
  /** Its block in the paper's Figure 1. */
  block: string;
  /** The stage, and the controls under it. */
  Scene: ComponentType;
  /** A few sentences, the equation, and one thing to try. */
  Lesson: ComponentType;
}

/** The preset `paper` on the open picture. */
export const walk = ofPicture((session, control) => analyse(session, walkOptions.value, control));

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

/** The margins of the walk's small plots. */
export const SMALL_PLOT = {
  height: 124,
  marginTop: 14,
  marginRight: 10,
  marginBottom: 22,
  marginLeft: 36,
};

/** An axis of hypotheses, numbered from 1. */
export function hypothesisAxis(count: number) {
  const tens = Array.from({ length: Math.floor(count / 10) }, (_, index) => 10 * (index + 1));
  return { label: null, domain: [1, count], ticks: [1, ...tens], tickFormat: "d" };
}
