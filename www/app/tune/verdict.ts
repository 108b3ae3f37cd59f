// How a search's best options compare with those that are in use.

import { computed } from "@preact/signals";
import type { Generation } from "cmmh";

import { options } from "../state/options";
import { resource } from "../state/resource";
import { OBJECTIVES } from "./objectives";
import { areSame, search, searchPictures } from "./search";

type Standing = Pick<Generation, "training" | "heldBack">;

// These stay the same from one generation to the next, so nothing is scored again.
const heldBack = computed(() => search.value?.heldBack.join());
const objective = computed(() => search.value?.plan.objective);

/** Whether the search set out from other options than those in use. */
export const startedElsewhere = computed(
  () => search.value && !areSame(search.value.start, options.value),
);

function meanOf(scores: number[]): number | null {
  return scores.length > 0 ? scores.reduce((sum, score) => sum + score) / scores.length : null;
}

const measured = resource(async ({ signal }) => {
  const [pictures, given, name] = [searchPictures.value, options.value, objective.value];
  if (!pictures || !name || !heldBack.value || !startedElsewhere.value) return;
  const isHeld = search.peek()!.heldBack;
  const scores: number[] = [];
  for (const { example } of pictures) {
    const labels = await example.segment({ ...given, signal });
    scores.push(OBJECTIVES[name].of(await example.truth.score(labels, { signal })));
  }
  const [training, held] = [false, true].map((wanted) =>
    meanOf(scores.filter((_, i) => isHeld[i] === wanted)),
  );
  return { pictures, given, standing: { training: training!, heldBack: held } };
});

/** The scores of the options in use, on the search's examples. */
export const inUse = computed<Standing | undefined>(() => {
  const first = search.value?.history[0];
  if (!startedElsewhere.value)
    return first && { training: first.baselineTraining, heldBack: first.baselineHeldBack };
  const now = measured.value;
  const isCurrent = now?.pictures === searchPictures.value && now?.given === options.value;
  return isCurrent ? now?.standing : undefined;
});

/** Whether applying the best options is a gain, and a sentence that says so. */
export const verdict = computed(() => {
  const [now, before] = [search.value, inUse.value];
  const best = now?.history.at(-1);
  if (!now || !best) return undefined;
  if (areSame(best.best, options.value))
    return { isGain: false, text: "These are the options in use." };
  if (!before)
    return { isGain: false, text: "These have not been compared with the options in use." };
  if (best.heldBack === null || before.heldBack === null) {
    const text = "No picture was held back, so nothing shows that these are better on others.";
    return { isGain: false, text };
  }
  const gain = (best.heldBack - before.heldBack) * OBJECTIVES[now.plan.objective].sign;
  const word = gain > 0 ? "better than" : gain < 0 ? "worse than" : "no better than";
  const figures = `${best.heldBack.toFixed(3)} against ${before.heldBack.toFixed(3)}`;
  const text = `On the held-back pictures these are ${word} the options in use: ${figures}.`;
  return { isGain: gain > 0, isLoss: gain < 0, text };
});
