import * as Plot from "@observablehq/plot";
import type { Generation } from "cmmh";

import { PlotFigure } from "../ui/Plot";
import { OBJECTIVES } from "./objectives";
import type { Search } from "./search";

const TRAINING = "var(--accent)";
const HELD_BACK = "var(--series-1)";
const POPULATION = "var(--muted)";

/** The paper's Figure 3. */
export function Curves({ search: { history, plan, heldBack } }: { search: Search }) {
  const { label } = OBJECTIVES[plan.objective];
  const survivors = history.flatMap(({ index, population }) => population.map((y) => [index, y]));
  const baseline = history.slice(0, 1);
  const curve = (y: keyof Generation, stroke: string) =>
    Plot.line(history, { x: "index", y, stroke, strokeWidth: 2.2 });
  const level = (y: keyof Generation, stroke: string) =>
    Plot.ruleY(baseline, { y, stroke, strokeWidth: 1.4, strokeDasharray: "5 4" });

  const legend = [
    { colour: TRAINING, label: "Best, on the training pictures" },
    ...(heldBack.includes(true) ? [{ colour: HELD_BACK, label: "On those held back" }] : []),
    { colour: POPULATION, label: "Population" },
  ];
  const plot = (): Plot.PlotOptions => ({
    height: 220,
    marginTop: 12,
    x: { label: "Generation", domain: [0, plan.generations], tickFormat: "d", inset: 6 },
    y: { label, grid: true, nice: true, ticks: 5 },
    marks: [
      Plot.dot(survivors, { r: 2, fill: POPULATION, fillOpacity: 0.55 }),
      level("baselineTraining", TRAINING),
      level("baselineHeldBack", HELD_BACK),
      curve("heldBack", HELD_BACK),
      curve("training", TRAINING),
    ],
  });
  return (
    <PlotFigure
      title={`${label} by generation (dashed: the baseline)`}
      name="tuning-curves"
      legend={legend}
      plot={plot}
      inputs={[history, plan]}
    />
  );
}
