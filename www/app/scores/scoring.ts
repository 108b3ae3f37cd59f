// The open picture's scores against its labels.

import { computed } from "@preact/signals";
import { createTruth, optionSpecs, type Stage } from "cmmh";

import { ignoredLabel, labelFiles } from "../state/labels";
import { options, settingsOf } from "../state/options";
import { current } from "../state/pictures";
import { ofPicture } from "../state/results";
import { sampleFile } from "../state/samples";
import { segmenter } from "../state/segmenter";

/** The user's label files, or else the name of the sample's own. */
export const labelSource = computed(() => {
  const entry = current.value;
  return entry && (labelFiles.all.value.get(String(entry.key)) ?? entry.sample?.labels);
});

/** Its memory in the workers is freed when it is collected. */
export const truth = ofPicture(async (_, control) => {
  const [source, ignore] = [labelSource.value, ignoredLabel.value];
  if (!source) return;
  const files = typeof source === "string" ? await sampleFile(source) : source;
  // A sample's own labels have no void, whatever the user's have.
  return createTruth(await segmenter, files, { ...(files === source && { ignore }), ...control });
});

export const firstLabels = ofPicture((_, control) => truth.value?.human(0, control));

export const resultScores = ofPicture((session, control) =>
  truth.value?.scoreResult(session, { ...options.value, ...control }),
);

/** The stages that only choose among hypotheses. Those after them tidy each hypothesis too. */
const CHOOSING: Stage[] = ["costs", "weighting", "fusion"];

/** It changes only with the options that change the hypotheses, which take long to score. */
const hypothesesKey = computed(() => {
  const settings = settingsOf(options.value);
  const specs = optionSpecs.filter(({ stage }) => !CHOOSING.includes(stage));
  return specs.map(({ name }) => settings[name]).join();
});

export const hypothesisScores = ofPicture((session, control) =>
  hypothesesKey.value
    ? truth.value?.scoreHypotheses(session, { ...options.peek(), ...control })
    : undefined,
);
