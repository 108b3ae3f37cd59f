// What the controls say that the next search should be.

import { type Objective, optionSpecs, type Preset, presets, type Settings } from "cmmh";

import { between, linkedSetting, oneOf } from "../state/linked";
import { setting } from "../state/storage";
import { OBJECTIVES } from "./objectives";

export interface Plan {
  /** A preset, or the options that are in use in the Work view. */
  from: Preset | "work";
  objective: Objective;
  /** By default, the usual ones for that start. */
  vary?: readonly (keyof Settings)[];
  holdBack: number;
  population: number;
  generations: number;
  seed: number;
}

const USUAL: Plan = {
  from: "work",
  objective: "fitness",
  holdBack: 0.25,
  population: 8,
  generations: 30,
  seed: 1,
};

export function textOfPlan({
  from,
  objective,
  generations,
  population,
  holdBack,
  seed,
  vary,
}: Plan) {
  return [from, objective, generations, population, holdBack, seed, ...(vary ?? [])].join();
}

function planOf(text: string): Plan {
  const [
    from,
    objective = "",
    generations = "",
    population = "",
    holdBack = "",
    seed = "",
    ...names
  ] = text.split(",");
  const vary = optionSpecs.map(({ name }) => name).filter((name) => names.includes(name));
  return {
    from: oneOf(Object.keys(presets) as Preset[])(from) ?? USUAL.from,
    objective: oneOf(Object.keys(OBJECTIVES) as Objective[])(objective) ?? USUAL.objective,
    generations: between(1, 10_000)(generations) ?? USUAL.generations,
    population: between(2, 40)(population) ?? USUAL.population,
    holdBack: between(0, 0.5)(holdBack) ?? USUAL.holdBack,
    seed: between(1, 20)(seed) ?? USUAL.seed,
    vary: vary.length > 0 ? vary : undefined,
  };
}

export const plan = linkedSetting("plan", setting("plan", USUAL), planOf, textOfPlan);
