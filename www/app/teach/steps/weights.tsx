import * as Plot from "@observablehq/plot";
import { batch } from "@preact/signals";
import type { CostTerm } from "cmmh";

import { LayerSlider } from "../../inspect/LayerSlider";
import { FaintBorders, MapLayers } from "../../inspect/MapLayers";
import { combinedMap, resultMap } from "../../inspect/maps";
import { figureName, PictureStage } from "../../pictures/PictureStage";
import { settingsOf } from "../../state/options";
import type { Analysis } from "../../state/results";
import { layer, layerIn, map, mapAmong } from "../../state/route";
import { Check, Choice } from "../../ui/Choice";
import { counted } from "../../ui/format";
import { PlotFigure } from "../../ui/Plot";
import { Equation, M, Try } from "../parts";
import { live, tex } from "../tex";
import {
  change,
  COST_COLOURS,
  COST_KEY,
  hypothesisAxis,
  SMALL_PLOT,
  type Step,
  termsOf,
  walk,
  walkSettings,
} from "../walk";

const MAPS = [
  { value: "combined", label: "Cost" },
  { value: "result", label: "Result" },
];

function Histogram({ term, index }: { term: CostTerm; index: number }) {
  const name = term.name as keyof typeof COST_COLOURS;
  const counts = term.histograms[index];
  const title = name === "edge" ? "Pixels by edge penalty" : "Pixels by stability penalty";
  const total = counts.reduce((sum, count) => sum + count);
  const bars = [...counts].flatMap((count, level) =>
    count > 0 ? [{ penalty: level / (counts.length - 1), share: count / total }] : [],
  );
  return (
    <PlotFigure
      title={title}
      name={figureName(title)}
      legend={[
        { colour: COST_COLOURS[name], label: `Entropy ${term.entropies[index].toFixed(3)}` },
      ]}
      inputs={[counts]}
      plot={() => ({
        ...SMALL_PLOT,
        marginLeft: 42,
        x: { label: null, domain: [0, 1], ticks: [0, 0.5, 1], inset: 4 },
        // On a plain scale one tall bar would hide the rest.
        y: {
          label: null,
          type: "sqrt",
          domain: [0, 1],
          ticks: [0, 0.1, 0.5, 1],
          tickFormat: ".0%",
          grid: true,
        },
        marks: [
          Plot.ruleX(bars, {
            x: "penalty",
            y: "share",
            stroke: COST_COLOURS[name],
            strokeWidth: 2,
          }),
        ],
      })}
    />
  );
}

function Plots({ run, index }: { run: Analysis; index: number }) {
  const terms = termsOf(run);
  return (
    <div class="side-by-side">
      <Histogram term={terms.edge} index={index} />
      <Histogram term={terms.stability} index={index} />
      <PlotFigure
        title="Weights, by hypothesis"
        name={figureName("weights")}
        legend={COST_KEY}
        inputs={[run, index]}
        plot={() => ({
          ...SMALL_PLOT,
          x: hypothesisAxis(run.volume.layers.length),
          y: { label: null, domain: [0, 1], ticks: [0, 0.5, 1], grid: true },
          marks: [
            Plot.ruleX([index + 1], { strokeWidth: 7, strokeOpacity: 0.18 }),
            (["edge", "stability"] as const).map((name) =>
              Plot.lineY(terms[name].weights, {
                x: (_, place) => place + 1,
                stroke: COST_COLOURS[name],
              }),
            ),
          ],
        })}
      />
    </div>
  );
}

function takeLiterally(literal: boolean) {
  batch(() => {
    change("literal", literal);
    map.value = "result";
  });
}

function Scene() {
  const run = walk.value;
  const index = run ? layerIn(run.volume) : layer.value;
  const { value } = mapAmong(MAPS);
  const cost = run && value === "combined" ? combinedMap(run, index) : undefined;
  const manner = run && settingsOf(run.options).literal ? ", taken literally" : "";
  return (
    <>
      <PictureStage
        title={
          (value === "combined" ? `Combined cost of hypothesis ${index + 1}` : "Result") + manner
        }
        note={run && !cost && counted(run.merging.merged.count, "segment")}
        legend={cost?.legend}
      >
        {run && <MapLayers volume={run.volume} map={cost ?? resultMap(run)} look="labels" />}
        {run && cost && <FaintBorders volume={run.volume} grouping={run.volume.layers[index]} />}
      </PictureStage>
      <div class="dock">
        <div class="row">
          <LayerSlider volume={run?.volume} playable />
          <Choice label="Map" value={value} among={MAPS} onChange={(next) => (map.value = next)} />
          <Check
            label="Take it literally"
            checked={walkSettings.value.literal}
            onChange={takeLiterally}
          />
        </div>
        {run && <Plots run={run} index={index} />}
      </div>
    </>
  );
}

function numbersOf(run: Analysis, index: number, crossed: boolean): string {
  const { edge, stability } = termsOf(run);
  const [sureOfEdge, sureOfStability] = [edge, stability].map(({ name, entropies }) =>
    live(`${name}Certainty`, 1 - entropies[index], 3),
  );
  return tex`\begin{aligned}
    H_e &= ${live("edgeEntropy", edge.entropies[index], 3)}, \quad H_c = ${live("stabilityEntropy", stability.entropies[index], 3)} \\
    \omega_e &= \frac{${crossed ? sureOfStability : sureOfEdge}}{${sureOfEdge} + ${sureOfStability}}
      = ${live("edgeWeight", edge.weights[index], 2)}, \quad \omega_c = ${live("stabilityWeight", stability.weights[index], 2)}
    \end{aligned}`;
}

function Worked() {
  const run = walk.value;
  const index = run ? layerIn(run.volume) : 0;
  const { literal, weighting } = run ? settingsOf(run.options) : walkSettings.value;
  const crossed = literal || weighting === "crossed";
  return (
    <Equation
      source="Entropy weights (equations 5 and 6)"
      formula={tex`H = \frac{-\sum P \log P}{\log n}, \quad \omega_e = \frac{1 - H_${crossed ? "c" : "e"}}{(1 - H_e) + (1 - H_c)}`}
      at={literal ? "All hypotheses together" : `Hypothesis ${index + 1}`}
      numbers={run && numbersOf(run, index, crossed)}
    />
  );
}

function Lesson() {
  return (
    <>
      <p>
        How much should each test count? Let the picture decide. A penalty that piles its pixels on
        a few of its <M>n</M> values has a low <b>entropy</b> <M>H</M>, and one that spreads them
        evenly has an entropy near 1. The paper gives each test the <em>other’s</em> share of{" "}
        <M>1 - H</M>, so the test that tells more pixels apart counts for more.
      </p>
      <Worked />
      <p>
        One printed line cannot be meant: <M>{tex`\Psi = \max(\mathrm{Cost}) - \mathrm{Cost}`}</M>{" "}
        gives the <em>worst</em> segment the lowest penalty. Here, as in the authors’ own program,
        the penalty grows with the cost.
      </p>
      <Try>
        Tick “Take it literally”, and untick it again. The edge histogram flips, and pixels run to
        the segments that fit them least.
      </Try>
    </>
  );
}

export const weights: Step = { title: "Weigh the two tests", block: "Cost", Scene, Lesson };
