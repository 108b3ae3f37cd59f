// What the page calls the options. One that is missing here is shown under its own name.

import type { Preset, Stage } from "cmmh";

export const PRESET_NOTES: Record<Preset, string> = {
  default: "The best result that the method gives.",
  paper: "The method as Bosch and others published it.",
  untrained: "Uses nothing that was learned from data.",
  felzenszwalb: "One plain run of Felzenszwalb and Huttenlocher’s segmenter.",
};

/** The headings of the options, each with the stages whose options are under it. */
export const SECTIONS: [title: string, stages: Stage[]][] = [
  ["Hypotheses", ["hypotheses"]],
  ["Contours", ["contours", "graph"]],
  ["Costs", ["costs", "weighting"]],
  ["Fusion", ["fusion"]],
  ["Merging", ["merging", "labels"]],
  ["Picture", ["resize", "colours"]],
];

const NAMES: Record<string, string> = {
  bandwidth: "Finest bandwidth",
  contourWeight: "Weight of contours in the graph",
  colourWeight: "Weight of colour in the graph",
  contours: "Detector",
  hypotheses: "Count",
  join: "Join pieces of one object",
  k: "Finest κ",
  lambda: "Smoothness λ",
  literal: "Take the equations literally",
  median: "5×5 median",
  mergeBelow: "Merge across borders weaker than",
  mergeSlivers: "Merge slivers",
  minSize: "Minimum size",
  nodes: "Graph of",
  sigma: "Blur σ",
  snap: "Snap borders to edges",
  spread: "Range, coarsest ÷ finest",
  threshold: "Finest contour threshold",
  weighting: "Weights",
};

export function wordsFor(option: string): string {
  const spaced = option.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return NAMES[option] ?? spaced[0].toUpperCase() + spaced.slice(1);
}
