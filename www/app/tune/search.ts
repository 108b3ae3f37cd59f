// The view's searches. Each set of examples keeps its latest, so that looking at one loses no other.

import { batch, computed, signal } from "@preact/signals";
import {
  createExample,
  createTuning,
  type Example,
  type Generation,
  type Objective,
  type Options,
  type Preset,
  type Settings,
  type Tuning,
} from "cmmh";

import { sentExamples } from "../state/examples";
import { report } from "../state/notices";
import { options } from "../state/options";
import { segmenter } from "../state/segmenter";
import { type ExampleSet, type NamedPicture, ownPictures, picturesOf } from "./examples";

/** What the controls say that the next search should be. */
export interface Plan {
  /** A preset, or the options of the Work view. */
  from: Preset | "work";
  objective: Objective;
  /** By default, the usual ones for that start. */
  vary?: readonly (keyof Settings)[];
  holdBack: number;
  population: number;
  generations: number;
  seed: number;
}

export interface Shown {
  name: string;
  example: Example;
  thumbnail: ImageData;
}

export interface Search {
  plan: Plan;
  start: Options;
  /** The user's own pictures as they were when it began. */
  own?: readonly NamedPicture[];
  pictures: readonly Shown[];
  tuning: Tuning;
  history: readonly Generation[];
}

const THUMBNAIL_HEIGHT = 96;

export const exampleSet = signal<ExampleSet>("cells");

export const plan = signal<Plan>({
  from: "felzenszwalb",
  objective: "fitness",
  holdBack: 0.25,
  population: 8,
  generations: 30,
  seed: 1,
});

export const startOptions = computed<Options>(() =>
  plan.value.from === "work" ? options.value : { preset: plan.value.from },
);

const searches = signal<Partial<Record<ExampleSet, Search>>>({});

/** The search on the chosen examples. */
export const search = computed(() => searches.value[exampleSet.value]);

const stopper = signal<AbortController>();

export const isRunning = computed(() => stopper.value !== undefined);

/** How much of the next generation is done. */
export const share = signal(0);

/** Whether the search was stopped, and is still the one that the controls describe. */
export const canContinue = computed(() => {
  const now = search.value;
  if (!now || now.tuning.finished || (now.own && now.own !== ownPictures.value)) return false;
  return JSON.stringify([now.plan, now.start]) === JSON.stringify([plan.value, startOptions.value]);
});

async function thumbnailOf(picture: ImageData): Promise<ImageData> {
  const aspect = Math.min(Math.max(picture.width / picture.height, 0.5), 2);
  const [width, height] = [Math.round(THUMBNAIL_HEIGHT * aspect), THUMBNAIL_HEIGHT];
  const bitmap = await createImageBitmap(picture);
  const context = new OffscreenCanvas(width, height).getContext("2d")!;
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return context.getImageData(0, 0, width, height);
}

function close({ pictures, tuning }: { pictures: readonly Shown[]; tuning?: Tuning }): void {
  tuning?.close();
  pictures.forEach(({ example }) => example.close());
}

/** Reads every picture before any work starts, and names one that is at fault. */
async function prepare(set: ExampleSet, signal: AbortSignal): Promise<Search> {
  const given = { plan: plan.value, start: startOptions.value };
  const [pool, sources] = await Promise.all([segmenter, picturesOf(set)]);
  const pictures: Shown[] = [];
  try {
    for (const source of sources) {
      const example = await createExample(pool, source, { ...given.start, signal }).catch(
        (error: Error) => Promise.reject(new Error(`${source.name}: ${error.message}`)),
      );
      const thumbnail = await thumbnailOf(await example.picture());
      pictures.push({ name: source.name, example, thumbnail });
    }
    const { from, ...settings } = given.plan;
    const examples = pictures.map(({ example }) => example);
    const tuning = await createTuning(pool, examples, { ...settings, start: given.start });
    return { ...given, own: set === "own" ? sources : undefined, pictures, tuning, history: [] };
  } catch (error) {
    close({ pictures });
    throw error;
  }
}

async function runOn(set: ExampleSet, signal: AbortSignal): Promise<void> {
  const show = (latest: Search) => (searches.value = { ...searches.value, [set]: latest });
  const old = search.value;
  const now = old && canContinue.value ? old : await prepare(set, signal);
  if (now !== old) {
    if (signal.aborted) return close(now);
    show(now);
    if (old) close(old);
  }
  await now.tuning.run({
    signal,
    onProgress: (done) => (share.value = done),
    onGeneration: () =>
      batch(() => {
        share.value = 0;
        show({ ...now, history: now.tuning.history });
      }),
  });
}

/** Carries on with a stopped search, or else begins the one that the controls describe. */
export function start(): void {
  stop();
  const mine = (stopper.value = new AbortController());
  runOn(exampleSet.value, mine.signal)
    .catch((error) => mine.signal.aborted || report(error, "Could not tune"))
    .finally(() => stopper.value === mine && stop());
}

export function stop(): void {
  stopper.value?.abort();
  stopper.value = undefined;
}

/** Shows a set of examples. Generated ones are tuned on at once. */
export function choose(set: ExampleSet): void {
  stop();
  exampleSet.value = set;
  if (set !== "own" && !search.value) start();
}

let wasRunning = false;
let sentWhenLeft: readonly unknown[] = [];

/** The view opens. A search runs only while it is open, so as not to slow the others. */
export function enter(): () => void {
  const hasNewExample = sentExamples.value.some((sent) => !sentWhenLeft.includes(sent));
  choose(hasNewExample ? "own" : exampleSet.value);
  if (wasRunning && !hasNewExample && canContinue.value) start();
  return () => {
    [wasRunning, sentWhenLeft] = [isRunning.value, sentExamples.value];
    stop();
  };
}
