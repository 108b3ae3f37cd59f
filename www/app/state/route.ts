// What is on screen. All of it is kept in the URL, by url.ts.

import { batch, effect, signal } from "@preact/signals";

import type { Point } from "../stage/view";
import { forget, OF_ONE_PLACE } from "./linked";
import { walkChanges, walkPreset } from "./options";

export const MODES = ["work", "inspect", "teach", "tune"] as const;
export type Mode = (typeof MODES)[number];

export const mode = signal<Mode>("work");

/** True while the URL's options are being checked. Until then, they are not the options in use. */
export const isReadingUrl = signal(false);

/** The step of the guided walk. 0 is its overview. */
export const step = signal(0);

/** From this step on, the walk shows the preset `default` in place of `paper`. */
const FIRST_STEP_OF_DEFAULT = 9;
effect(() => void (walkPreset.value = step.value < FIRST_STEP_OF_DEFAULT ? "paper" : "default"));

export const FIRST_LAYER = 14;

/** The hypothesis under the slider, from 0. It may be past the last: see `layerIn`. */
export const layer = signal(FIRST_LAYER);

/** The point that the user has pinned, in the picture's pixels. */
export const probe = signal<Point>();

/** Which of the present view's maps is shown. Each view has its own names and its own default. */
export const map = signal<string>();

export const LOOKS = ["outlines", "mean", "labels", "photo"] as const;
export type Look = (typeof LOOKS)[number];

/** How segments are drawn. Each view has its own default. */
export const look = signal<Look>();

/** The hypothesis under the slider, among those that there are. */
export function layerIn({ layers }: { layers: readonly unknown[] }): number {
  return Math.min(layer.value, layers.length - 1);
}

/** The map to show among `maps`: the chosen one if it is there, and otherwise the first. */
export function mapAmong<T extends { value: string }>(maps: readonly T[]): T {
  return maps.find(({ value }) => value === map.value) ?? maps[0];
}

/** Moves to another view or step, which starts from its own defaults. */
export function goTo(place: { mode?: Mode; step?: number }): void {
  batch(() => {
    mode.value = place.mode ?? mode.value;
    step.value = place.step ?? step.value;
    map.value = look.value = undefined;
    walkChanges.value = {};
    forget(OF_ONE_PLACE);
  });
}
