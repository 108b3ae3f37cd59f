// Keeps what is on screen in the URL's fragment, so that a link opens the same view:
//
//   #mode=teach&sample=coffee&step=5&layer=12&probe=150,290
//
// Options stand under their own names, and those that a step of the walk changes under `walk.`.
// Steps and layers count from 1, as they do on screen. linked.ts has the views' smaller choices.

import { batch, computed, effect } from "@preact/signals";
import type { Options } from "cmmh";

import type { Point } from "../stage/view";
import { CHOICE_NAMES, choices, OF_TUNE, storedChoices } from "./linked";
import { notify } from "./notices";
import { changesIn, checked, chosenOptions, options, walkChanges, walkOptions } from "./options";
import { asked, entries, type PictureKey, wantedKey } from "./pictures";
import {
  FIRST_LAYER,
  isReadingUrl,
  layer,
  look,
  LOOKS,
  map,
  mode,
  MODES,
  probe,
  step,
} from "./route";
import { sampleFile, SAMPLES } from "./samples";
import { LAST_STEP, startStep } from "./steps";
import { restored, work } from "./workspace";

const VIEW_KEYS = [
  "mode",
  "sample",
  "picture",
  "step",
  "layer",
  "probe",
  "map",
  "look",
  ...CHOICE_NAMES,
];
const WALK = "walk.";
/** Changing the URL costs most of a frame, and Safari refuses to do it often, so sliders rest first. */
const WRITE_DELAY_MS = 300;

/** One of the user's pictures: its id, and a mark that another browser's picture of that id lacks. */
function markedId(id: number): string {
  const { name = "", file } = work.value.pictures.find((picture) => picture.id === id) ?? {};
  const mix = (hash: number, letter: string) => Math.imul(hash, 31) + letter.charCodeAt(0);
  return `${id}-${([...name].reduce(mix, file?.size ?? 0) >>> 0).toString(36)}`;
}

/** The picture that a link's `picture` means here. The user is told if it may be another. */
function ownPicture(text: string): PictureKey {
  const id = parseInt(text);
  if (text === markedId(id)) return id;
  const own = text === String(id) && entries.value.find(({ key }) => key === id);
  const instead = own ? `your picture ${own.name}` : "a sample";
  notify(`A link cannot bring its sender’s picture with it, so this is ${instead}.`);
  return own ? id : SAMPLES[0].key;
}

const fragment = computed(() => {
  const key = wantedKey.value;
  const isTeaching = mode.value === "teach";
  const { preset } = options.value;
  const pairs: [string, unknown][] = [
    ["mode", mode.value === "work" ? undefined : mode.value],
    typeof key === "number" ? ["picture", markedId(key)] : ["sample", key],
    ["step", (isTeaching && step.value) || undefined],
    ["layer", layer.value === FIRST_LAYER ? undefined : layer.value + 1],
    ["probe", probe.value?.map(Math.floor)],
    ["map", map.value],
    ["look", look.value],
    ["preset", preset === "default" ? undefined : preset],
    ...changesIn(options.value),
    ...changesIn(walkOptions.value).map(([name, value]): [string, unknown] => [WALK + name, value]),
    ...Object.entries<unknown>({
      ...Object.fromEntries(storedChoices.value),
      ...choices.value,
    }).filter(([name]) => mode.value === "tune" || !OF_TUNE.some((own) => own === name)),
  ];
  const given = pairs.filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return `#${query.toString().replaceAll("%2C", ",")}`;
});

/** The link to exactly what is on screen. */
export function link(): string {
  return new URL(fragment.value, location.href).href;
}

function valueOf(text: string): unknown {
  if (text === "true" || text === "false") return text === "true";
  return text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
}

function optionsIn(query: URLSearchParams, ofWalk: boolean): Options {
  const pairs = [...query].filter(
    ([key]) => !VIEW_KEYS.includes(key) && key.startsWith(WALK) === ofWalk,
  );
  return Object.fromEntries(pairs.map(([key, text]) => [key.replace(WALK, ""), valueOf(text)]));
}

/** A number that counts from 1 in the URL, as an index. */
function indexOf(text: string | null): number | undefined {
  return text && /^[1-9]\d*$/.test(text) ? Number(text) - 1 : undefined;
}

function pointOf(text: string | null): Point | undefined {
  const match = text?.match(/^(\d+),(\d+)$/);
  return match ? [Number(match[1]), Number(match[2])] : undefined;
}

async function read(): Promise<void> {
  const query = new URLSearchParams(location.hash.slice(1));
  const sample = query.get("sample");
  // The likeliest picture downloads while the workers start.
  if (!query.has("picture"))
    void sampleFile((SAMPLES.find(({ key }) => key === sample) ?? SAMPLES[0]).file);
  isReadingUrl.value = true;
  mode.value = MODES.find((name) => name === query.get("mode")) ?? "work";
  // Only a link that names a picture is a whole view, in which a missing option means its default.
  const linked = optionsIn(query, false);
  const isPlain = !sample && !query.has("picture") && Object.keys(linked).length === 0;
  const [own, walk] = await Promise.all([
    isPlain
      ? restored.then(() => checked(chosenOptions.value, "your last visit"))
      : checked(linked, "this link"),
    checked(optionsIn(query, true), "this link"),
    // A sample need not wait for the user's own pictures.
    sample ? undefined : restored,
  ]);
  batch(() => {
    options.value = own;
    walkChanges.value = walk;
    asked.value =
      sample ?? (query.has("picture") ? ownPicture(query.get("picture")!) : entries.value[0].key);
    step.value = Math.min((indexOf(query.get("step")) ?? -1) + 1, LAST_STEP);
    choices.value = Object.fromEntries(
      [...query].filter(([key]) => CHOICE_NAMES.some((name) => name === key)),
    );
    layer.value = indexOf(query.get("layer")) ?? FIRST_LAYER;
    probe.value = pointOf(query.get("probe"));
    map.value = query.get("map") ?? undefined;
    look.value = LOOKS.find((name) => name === query.get("look"));
    // A link that says no more than the step gets that step's own start.
    const isBare = [...query.keys()].every((key) => key === "mode" || key === "step");
    if (mode.value === "teach" && isBare) startStep(typeof asked.value === "string");
  });
  isReadingUrl.value = false;
}

/** Shows what the URL names, and from then on keeps the two alike. */
export async function followUrl(): Promise<void> {
  await read();
  addEventListener("hashchange", () => void read());

  let last = { place: `${mode.value} ${step.value}`, key: wantedKey.value, link: fragment.value };
  history.replaceState(null, "", last.link);
  effect(() => {
    const before = last;
    const place = `${mode.value} ${step.value}`;
    last = { place, key: wantedKey.value, link: fragment.value };
    if (isReadingUrl.value || last.link === location.hash) return;
    const write = () => history.replaceState(null, "", last.link);
    if (place !== before.place) {
      // Another view or step gets an entry of its own, so that Back returns to this one.
      history.replaceState(null, "", before.link);
      history.pushState(null, "", last.link);
    } else if (last.key !== before.key) {
      // Another picture is written at once, so that a reload just after it comes back there.
      write();
    } else {
      const timer = setTimeout(write, WRITE_DELAY_MS);
      return () => clearTimeout(timer);
    }
  });
}
