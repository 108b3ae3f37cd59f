// The open picture's scores against its labels.

import { computed } from "@preact/signals";
import { createTruth, optionSpecs, type Stage } from "cmmh";

import { labelFiles } from "../state/labels";
import { options, settingsOf } from "../state/options";
import { current } from "../state/pictures";
import { ofPicture } from "../state/results";
import { sampleFile } from "../state/samples";
import { segmenter } from "../state/segmenter";

/** The user's label files, or else the name of the sample's own. */
export const labelSource = computed(() => {
  const entry = current.value;
  return entry && (labelFiles.value.get(entry.key) ?? entry.sample?.labels);
});

/** Its memory in the workers is freed when it is collected. */
export const truth = ofPicture(async (_, control) => {
  const source = labelSource.value;
  if (!source) return;
  const files = typeof source === "string" ? await sampleFile(source) : source;
  return createTruth(await segmenter, files, control);
});

export const firstLabels = ofPicture((_, control) => truth.value?.human(0, control));

export const resultScores = ofPicture((session, control) =>
  truth.value?.scoreResult(session, { ...options.value, ...control }),
);

const AFTER_HYPOTHESES: Stage[] = ["costs", "weighting", "fusion", "merging"];

/** It changes only with the options that change the hypotheses, which take long to score. */
const hypothesesKey = computed(() => {
  const settings = settingsOf(options.value);
  const specs = optionSpecs.filter(({ stage }) => !AFTER_HYPOTHESES.includes(stage));
  return specs.map(({ name }) => settings[name]).join();
});

export const hypothesisScores = ofPicture((session, control) =>
  hypothesesKey.value
    ? truth.value?.scoreHypotheses(session, { ...options.peek(), ...control })
    : undefined,
);
