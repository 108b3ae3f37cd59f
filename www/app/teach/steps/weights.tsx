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
import { ProbeMarker } from "../Probe";
import { live, printed, tex } from "../tex";
import {
  change,
  COST_COLOURS,
  COST_KEY,
  hypothesisAxis,
  pin,
  probedAtom,
  smallPlot,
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
        ...smallPlot(),
        x: { label: "Penalty Ψ", domain: [0, 1], ticks: [0, 0.5, 1], inset: 4 },
        // On a plain scale one tall bar would hide the rest.
        y: {
          label: "Share P",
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
          ...smallPlot(),
          x: hypothesisAxis(run.volume.layers.length),
          y: { label: "Weight ω", domain: [0, 1], ticks: [0, 0.5, 1], grid: true },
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
        onPick={pin}
      >
        {run && <MapLayers volume={run.volume} map={cost ?? resultMap(run)} look="labels" />}
        {run && cost && <FaintBorders volume={run.volume} grouping={run.volume.layers[index]} />}
        <ProbeMarker />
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
  const terms = Object.values(termsOf(run));
  const sure = terms.map(({ entropies }) => 1 - printed(entropies[index], 3));
  const share = printed(sure[Number(crossed)] / (sure[0] + sure[1]), 2);
  const weights = Number.isNaN(share) ? [0.5, 0.5] : [share, 1 - share];
  const penalties = terms.map(({ penalty }) => printed(penalty[index][probedAtom.value], 3));
  const [edgeSure, stabilitySure] = terms.map(({ name }, at) =>
    live(`${name}Certainty`, sure[at], 3),
  );
  const products = terms.map(
    ({ name }, at) =>
      tex`${live(`${name}Weight`, weights[at], 2)} \cdot ${live(`${name}Penalty`, penalties[at], 3)}`,
  );
  const sum = weights[0] * penalties[0] + weights[1] * penalties[1];
  return tex`\begin{aligned}
    H_e &= ${live("edgeEntropy", 1 - sure[0], 3)}, \quad H_c = ${live("stabilityEntropy", 1 - sure[1], 3)} \\
    \omega_e &= ${crossed ? stabilitySure : edgeSure} \,/\, (${edgeSure} + ${stabilitySure}) = ${live("edgeWeight", weights[0], 2)} \\
    \mathrm{cost} &= ${products.join(" + ")} = ${live("sum", sum, 3)}
    \end{aligned}`;
}

function Worked() {
  const run = walk.value;
  const index = run ? layerIn(run.volume) : 0;
  const { literal, weighting } = run ? settingsOf(run.options) : walkSettings.value;
  const crossed = literal || weighting === "crossed";
  return (
    <Equation
      source="Entropy weights (the paper’s equations 4 to 6)"
      formula={tex`\begin{aligned} H &= \frac{-\sum P \log P}{\log N}, \quad \omega_e = \frac{1 - H_${crossed ? "c" : "e"}}{(1 - H_e) + (1 - H_c)} \\[2pt]
        \mathrm{cost} &= \omega_e \Psi_e + \omega_c \Psi_c, \quad \omega_c = 1 - \omega_e \end{aligned}`}
      where={[
        [
          "P",
          "the share of pixels at one level, once the penalty is rounded to 256 levels: one bar of a histogram",
        ],
        ["N", "how many of those levels have any pixels"],
        [tex`H_e,\ H_c`, "the entropies of the edge penalty and the stability penalty"],
        [tex`\omega_e,\ \omega_c`, "omega, their weights"],
      ]}
      at={`${literal ? "All hypotheses together" : `Hypothesis ${index + 1}`}, and the marked pixel`}
      numbers={run && numbersOf(run, index, crossed)}
    />
  );
}

function Lesson() {
  return (
    <>
      <p>
        A pixel’s <b>cost</b> in a hypothesis is a weighted sum of its two penalties. The picture
        decides the weights. A penalty that is nearly the same everywhere has an <b>entropy</b>{" "}
        <M>H</M> near 0, and one that spreads its pixels evenly has one near 1. The test with the
        higher entropy tells more pixels apart, so it gets the larger weight.
      </p>
      <Worked />
      <p>
        To remove specks, each cost is then replaced by the median of the 5×5 pixels around it. In
        practice the weights matter little. They are seldom far from a half each, and swapping them
        hardly changes the <b>score</b>: how well the result overlaps segments that people drew on
        test photographs, from 0 to 1.
      </p>
      <Try>
        This walk follows the authors’ own program. Their paper prints another penalty than step
        4’s, <M>{tex`\max(\mathrm{Cost}) - \mathrm{Cost}`}</M>, which makes the worst segments the
        cheapest. Tick “Take it literally” to see what would happen.
      </Try>
    </>
  );
}

export const weights: Step = { title: "Weigh the two tests", block: "Cost", Scene, Lesson };
