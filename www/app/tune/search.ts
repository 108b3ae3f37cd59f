// The view's searches. Each set of examples keeps its latest, so that looking at one loses no other.

import { computed, effect, signal, untracked } from "@preact/signals";
import { createTuning, type Generation, type Options, type Tuning } from "cmmh";

import { type ExampleSet, exampleSet } from "../state/examples";
import { report } from "../state/notices";
import { options, settingsOf } from "../state/options";
import { isReadingUrl } from "../state/route";
import { segmenter } from "../state/segmenter";
import { collection, transact } from "../state/storage";
import { restored } from "../state/workspace";
import { closeExamples, openExamples, type Shown, signatureOf } from "./examples";
import { type Plan, plan, textOfPlan } from "./plan";

/** A search as it is stored. Run again on the same examples, it passes through the same history. */
export interface Search extends Pick<Tuning, "varied" | "heldBack" | "history" | "finished"> {
  id: number;
  plan: Plan;
  start: Options;
  /** The signature of its examples. */
  examples: string;
}

/** What a search has in this tab's workers. */
interface Opened {
  id: number;
  pictures: readonly Shown[];
  tuning: Tuning;
}

export const startOptions = computed<Options>(() =>
  plan.value.from === "work" ? options.value : { preset: plan.value.from },
);

const searches = collection<Search>("search");
const opened = signal<Partial<Record<ExampleSet, Opened>>>({});

/** The search on the chosen examples. */
export const search = computed(() => searches.all.value.get(exampleSet.value));

/** Its examples, unless they have changed since an earlier visit. */
export const searchPictures = computed(() => {
  const now = opened.value[exampleSet.value];
  return now?.id === search.value?.id ? now?.pictures : undefined;
});

const stopper = signal<AbortController>();

export const isRunning = computed(() => stopper.value !== undefined);

/** How much of the next generation is done. */
export const share = signal(0);

/** The generation that a search from an earlier visit has got back to, until it has caught up. */
export const replayed = signal<number>();

export function areSame(a: Options, b: Options): boolean {
  return JSON.stringify(settingsOf(a)) === JSON.stringify(settingsOf(b));
}

/** Whether the search has generations to go, and is otherwise still the one that the controls describe. */
export const canContinue = computed(
  () => isAsPlanned.value && search.value!.history.length <= plan.value.generations,
);

/** Whether it is the one that the controls describe, whatever its number of generations. */
export const isAsPlanned = computed(() => {
  const now = search.value;
  if (!now || now.examples !== signatureOf(exampleSet.value)) return false;
  // Applying a search's result changes the options in use, but does not make it another search.
  const own = [now.start, ...(now.plan.from === "work" ? now.history.map(({ best }) => best) : [])];
  const isSamePlan =
    textOfPlan({ ...now.plan, generations: 0 }) === textOfPlan({ ...plan.value, generations: 0 });
  return isSamePlan && own.some((given) => areSame(given, startOptions.value));
});

/** Sets a search up in the workers, unless it is there already. */
async function open(
  set: ExampleSet,
  { id, plan, start }: Pick<Search, "id" | "plan" | "start">,
  signal: AbortSignal,
): Promise<Opened> {
  const known = opened.peek()[set];
  if (known?.id === id) return known;
  const pictures = await openExamples(set, start, signal);
  try {
    const { from, ...settings } = plan;
    // An option that was ticked under other options may have no effect, and no box, under these.
    const used = await (await segmenter).optionsInUse(start);
    settings.vary = settings.vary?.filter((name) => used.includes(name));
    const examples = pictures.map(({ example }) => example);
    const tuning = await createTuning(await segmenter, examples, { ...settings, start });
    signal.throwIfAborted();
    const old = opened.peek()[set];
    opened.value = { ...opened.peek(), [set]: { id, pictures, tuning } };
    old?.tuning.close();
    closeExamples(old?.pictures ?? []);
    return { id, pictures, tuning };
  } catch (error) {
    closeExamples(pictures);
    throw error;
  }
}

async function begin(set: ExampleSet, signal: AbortSignal): Promise<Search> {
  const given = {
    id: Math.random(),
    plan: plan.value,
    start: startOptions.value,
    examples: signatureOf(set),
  };
  const { varied, heldBack } = (await open(set, given, signal)).tuning;
  const begun = { ...given, varied, heldBack, history: [], finished: false };
  await transact(() => searches.set([set, begun]));
  return begun;
}

async function runOn(set: ExampleSet, stopping: AbortController): Promise<void> {
  const { signal } = stopping;
  const begun = canContinue.value ? search.value! : await begin(set, signal);
  const { tuning } = await open(set, begun, signal);
  const { generations } = plan.value;
  await tuning.setGenerations(generations);
  await transact(() => {
    const now = searches.all.peek().get(set);
    if (now?.id === begun.id)
      searches.set([set, { ...now, plan: { ...now.plan, generations }, finished: false }]);
  });
  let stored: Promise<void> | undefined;

  function store({ index }: Generation) {
    const now = searches.all.peek().get(set);
    // Another tab has begun a new search in this one's place.
    if (now?.id !== begun.id) return stopping.abort();
    replayed.value = index + 1 < now.history.length ? index : undefined;
    if (index < now.history.length) return;
    const history = [...now.history, ...tuning.history.slice(now.history.length)];
    searches.set([set, { ...now, history, finished: tuning.finished }]);
    share.value = 0;
  }

  await tuning.run({
    signal,
    onProgress: (done) => (share.value = done),
    onGeneration: (generation) => (stored = transact(() => store(generation))),
  });
  await stored;
}

/** Carries on with a stopped search, or else begins the one that the controls describe. */
export function start(): void {
  stop();
  const mine = (stopper.value = new AbortController());
  runOn(exampleSet.value, mine)
    .catch((error) => mine.signal.aborted || report(error, "Could not tune"))
    .finally(() => stopper.value === mine && stop());
}

/** Takes a finished search further. */
export function extend(more: number): void {
  plan.value = { ...plan.value, generations: search.value!.history.length - 1 + more };
  start();
}

export function stop(): void {
  stopper.value?.abort();
  stopper.value = replayed.value = undefined;
}

/** The set whose search was running when the view was left. */
let interrupted: ExampleSet | undefined;

/** Shows a set's stored search. Generated examples that have none are tuned on at once. */
function showSet(set: ExampleSet, signal: AbortSignal): void {
  const stored = search.value;
  if (stored ? interrupted === set && canContinue.value : set !== "own") start();
  else if (stored?.examples === signatureOf(set))
    open(set, stored, signal).catch((error) => signal.aborted || report(error));
  interrupted = undefined;
}

/** The view opens. A search runs only while it is open, so as not to slow the others. */
export function enter(): () => void {
  const isRestored = signal(false);
  void restored.then(() => (isRestored.value = true), report);
  const dispose = effect(() => {
    if (!isRestored.value || isReadingUrl.value) return;
    const [set, showing] = [exampleSet.value, new AbortController()];
    untracked(() => showSet(set, showing.signal));
    return () => {
      showing.abort();
      stop();
    };
  });
  return () => {
    interrupted = isRunning.value ? exampleSet.value : undefined;
    dispose();
  };
}
