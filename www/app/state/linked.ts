// The small choices of each view, which a link keeps under their names. url.ts reads and writes them.

import { batch, computed, signal } from "@preact/signals";

/** The text of each choice that differs from its default. */
export const choices = signal<Readonly<Record<string, string>>>({});

/** Those that belong to one view or step, and end with it. */
export const OF_ONE_PLACE = ["zoom", "divider", "edge", "sweep", "clicks", "open"] as const;

/** Those that mean nothing outside the tuning view. */
export const OF_TUNE = ["example", "show", "examples", "plan"] as const;

/** Every name. Any other key in a link is taken for an option. */
export const CHOICE_NAMES = [
  ...OF_ONE_PLACE,
  ...["tool", "does", "brush", "protect", "compare", "cutout", "ground", "padding", "crop", "hard"],
  ...["metric", "ignore", "projector"],
  ...OF_TUNE,
] as const;

type Name = (typeof CHOICE_NAMES)[number];

/** Reads a choice from a link, which may hold anything. It gives nothing if that does not fit. */
export type Parse<T> = (text: string) => T | undefined;

export const oneOf =
  <const T extends string>(values: readonly T[]): Parse<T> =>
  (text) =>
    values.find((value) => value === text);

export const between =
  (min: number, max: number): Parse<number> =>
  (text) =>
    text.trim() && Number(text) >= min && Number(text) <= max ? Number(text) : undefined;

export const yesOrNo: Parse<boolean> = (text) => text === "true";

/** Numbers with commas between them, in whole groups of the given size. */
export const numbers =
  (group: number): Parse<number[]> =>
  (text) => {
    const list = text.split(",").map(Number);
    return list.length % group === 0 && list.every(Number.isFinite) ? list : undefined;
  };

export function forget(names: readonly string[]): void {
  const kept = Object.entries(choices.peek()).filter(([name]) => !names.includes(name));
  choices.value = Object.fromEntries(kept);
}

export interface Variable<T> {
  value: T;
}

function variable<T>(read: () => T, write: (next: T) => void): Variable<T> {
  const now = computed(read);
  return {
    get value() {
      return now.value;
    },
    set value(next) {
      write(next);
    },
  };
}

/** A choice that is kept in the link. */
export function linked<T>(name: Name, fallback: T, parse: Parse<T>): Variable<T> {
  const text = computed<string | undefined>(() => choices.value[name]);
  return variable(
    () => (text.value === undefined ? fallback : (parse(text.value) ?? fallback)),
    (next) => {
      if (String(next) === String(fallback)) forget([name]);
      else choices.value = { ...choices.peek(), [name]: String(next) };
    },
  );
}

/** The stored settings that differ from their defaults, by their names in a link. */
const stored = signal<readonly [Name, () => string | undefined][]>([]);

export const storedChoices = computed(() =>
  stored.value.map(([name, text]) => [name, text()] as const),
);

/** A setting that the browser keeps. A link may bring its own, and leaves the stored one as it is. */
export function linkedSetting<T>(
  name: Name,
  setting: Variable<T> & { fallback: T },
  parse: Parse<T>,
  textOf: (value: T) => string = String,
): Variable<T> {
  const brought = linked<T | undefined>(name, undefined, parse);
  const text = () => {
    const own = textOf(setting.value);
    return own === textOf(setting.fallback) ? undefined : own;
  };
  stored.value = [...stored.peek(), [name, text]];
  return variable(
    () => brought.value ?? setting.value,
    (next) =>
      batch(() => {
        forget([name]);
        setting.value = next;
      }),
  );
}
