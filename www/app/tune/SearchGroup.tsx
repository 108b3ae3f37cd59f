import { type Objective, presets, usuallyTuned, optionSpecs } from "cmmh";
import { FastForward, Play, Square } from "lucide-preact";

import { exampleSet, ownPictures } from "../state/examples";
import { resource } from "../state/resource";
import { segmenter } from "../state/segmenter";
import { Button } from "../ui/Button";
import { Check, Choice } from "../ui/Choice";
import { Fold } from "../ui/Fold";
import { counted } from "../ui/format";
import { linearScale, Slider } from "../ui/Slider";
import { OBJECTIVES } from "./objectives";
import { type Plan, plan } from "./plan";
import {
  canContinue,
  extend,
  isAsPlanned,
  isRunning,
  replayed,
  search,
  share,
  start,
  startOptions,
  stop,
} from "./search";

const MORE_GENERATIONS = 10;

function change(changes: Partial<Plan>): void {
  plan.value = { ...plan.value, ...changes };
}

function Status() {
  const now = search.value;
  const last = now?.history.at(-1);
  if (!now || !last) return <p class="hint">{isRunning.value && "Starting…"}</p>;
  const state = now.finished ? "Finished after" : isRunning.value ? "At" : "Stopped after";
  const { generations } = now.plan;
  return (
    <>
      <progress
        aria-label="Generations"
        max={generations}
        value={now.finished ? generations : last.index + share.value}
      />
      <p class="hint" id="tune-status" data-generation={last.index}>
        {state} generation {last.index} of {generations}; {counted(last.evaluations, "setting")}{" "}
        tried
        {replayed.value !== undefined &&
          `. Retracing the earlier visit: generation ${replayed.value}`}
      </p>
    </>
  );
}

export function SearchGroup() {
  const { from, objective } = plan.value;
  const objectives = Object.entries(OBJECTIVES).map(([value, { label }]) => ({
    value: value as Objective,
    label,
  }));
  const verb = canContinue.value ? "Continue" : search.value ? "Start again" : "Start";
  return (
    <section class="group">
      <h2>Search</h2>
      <label class="field">
        Start from
        <select
          value={from}
          onChange={(event) =>
            change({ from: event.currentTarget.value as Plan["from"], vary: undefined })
          }
        >
          <option value="work">the options in use</option>
          {Object.keys(presets).map((preset) => (
            <option key={preset}>{preset}</option>
          ))}
        </select>
      </label>
      <Choice
        label="Objective"
        value={objective}
        among={objectives}
        onChange={(value) => change({ objective: value })}
      />
      <p class="hint">{OBJECTIVES[objective].meaning}</p>
      <Button
        icon={isRunning.value ? Square : Play}
        disabled={!isRunning.value && exampleSet.value === "own" && ownPictures.value.length === 0}
        onClick={isRunning.value ? stop : start}
      >
        {isRunning.value ? "Stop" : verb}
      </Button>
      {search.value?.finished && isAsPlanned.value && !canContinue.value && !isRunning.value && (
        <Button icon={FastForward} onClick={() => extend(MORE_GENERATIONS)}>
          {`Run ${MORE_GENERATIONS} more generations`}
        </Button>
      )}
      <Status />
    </section>
  );
}

const tunable = resource(async () => {
  const options = startOptions.value;
  const pool = await segmenter;
  const [used, usual] = await Promise.all([
    pool.optionsInUse(options),
    usuallyTuned(pool, options),
  ]);
  const isFixed = (stage: string) => stage === "resize" || stage === "contours";
  return {
    usual,
    all: optionSpecs.filter(({ name, stage }) => used.includes(name) && !isFixed(stage)),
  };
});

function Varied() {
  if (!tunable.value) return null;
  const { all, usual } = tunable.value;
  const ticked = plan.value.vary?.filter((wanted) => all.some(({ name }) => name === wanted));
  const vary = ticked?.length ? ticked : usual;
  return (
    <div class="tune-varied" role="group" aria-label="Options to tune">
      {all.map(({ name, doc }) => (
        <Check
          key={name}
          label={name}
          title={doc}
          checked={vary.includes(name)}
          onChange={(on) => {
            const next = on ? [...vary, name] : vary.filter((other) => other !== name);
            change({ vary: next.length > 0 ? next : undefined });
          }}
        />
      ))}
    </div>
  );
}

export function SearchSettings() {
  const { generations, population, holdBack, seed } = plan.value;
  return (
    <Fold title="Search settings" note="for the next start">
      <Slider
        label="Generations"
        value={generations}
        scale={linearScale(5, 200, 5)}
        onChange={(value) => change({ generations: value })}
      />
      <Slider
        label="Population"
        value={population}
        scale={linearScale(2, 40)}
        onChange={(value) => change({ population: value })}
      />
      <Slider
        label="Pictures held back"
        value={holdBack}
        text={`${Math.round(100 * holdBack)}%`}
        scale={linearScale(0, 0.5, 0.05)}
        onChange={(value) => change({ holdBack: value })}
      />
      <Slider
        label="Seed"
        value={seed}
        scale={linearScale(1, 20)}
        onChange={(value) => change({ seed: value })}
      />
      <h3>Options to tune</h3>
      <Varied />
    </Fold>
  );
}
