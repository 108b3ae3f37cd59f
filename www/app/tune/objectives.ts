import type { Objective, Scores } from "cmmh";

interface Words {
  label: string;
  meaning: string;
  /** 1 if more is better, and −1 if less is. */
  sign: number;
  of: (scores: Scores) => number;
}

/** How the view speaks of each objective. */
export const OBJECTIVES: Record<Objective, Words> = {
  fitness: {
    label: "Fitness",
    meaning: "How near the borders lie to the labelled ones, both ways. Higher is better.",
    sign: 1,
    of: ({ zickler }) => 1 - zickler,
  },
  cov: {
    label: "COV",
    meaning: "How well the segments cover the labelled regions. Higher is better.",
    sign: 1,
    of: ({ cov }) => cov,
  },
  pri: {
    label: "PRI",
    meaning: "The share of pairs of pixels that are grouped as in the labels. Higher is better.",
    sign: 1,
    of: ({ pri }) => pri,
  },
  voi: {
    label: "VOI",
    meaning: "The bits by which the segments and the labels differ. Lower is better.",
    sign: -1,
    of: ({ voi }) => voi,
  },
  f1: {
    label: "Count",
    meaning:
      "How well objects are found one by one: the F1 of those that overlap their label by more than half. Higher is better.",
    sign: 1,
    of: ({ f1 }) => f1,
  },
};
