import { computed, signal } from "@preact/signals";
import { type Options, type Preset, presets, type Settings } from "cmmh";

import { attempt } from "./notices";
import { segmenter } from "./segmenter";
import { setting } from "./storage";

/** The options of the Work and Inspect views: a preset, and what the user has changed. */
export const options = signal<Options>({});

/** The options that the user last chose. A link brings its own, and leaves these as they are. */
export const chosenOptions = setting<Options>("options", {});

export function chooseOptions(chosen: Options): void {
  options.value = chosenOptions.value = chosen;
}

/** What the present step of the guided walk has changed from its preset. */
export const walkChanges = signal<Options>({});
export const walkPreset = signal<Preset>("paper");

export const walkOptions = computed<Options>(() => ({
  ...walkChanges.value,
  preset: walkPreset.value,
}));

/** The value of every option. */
export function settingsOf({ preset = "default", ...changes }: Options): Settings {
  return { ...presets[preset], ...(changes as Partial<Settings>) };
}

/** The options that differ from their preset's values. */
export function changesIn(given: Options): [keyof Settings, unknown][] {
  const base = presets[given.preset ?? "default"];
  const entries = Object.entries(settingsOf(given)) as [keyof Settings, unknown][];
  return entries.filter(([name, value]) => base[name] !== value);
}

export function setOption(name: keyof Settings, value: unknown): void {
  chooseOptions({ ...options.value, [name]: value });
}

/** Options from a link or a file. If they are not valid, the user is told why and gets none. */
export async function checked(given: Options, from: string): Promise<Options> {
  if (Object.keys(given).length === 0) return given;
  const started = await segmenter;
  const isValid = await attempt(
    () => started.optionsInUse(given),
    `The options of ${from} were ignored`,
  );
  return isValid ? given : {};
}
