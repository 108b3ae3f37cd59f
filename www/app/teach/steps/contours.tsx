import * as Plot from "@observablehq/plot";
import { computed } from "@preact/signals";
import { type CostTerm, paintRegions, scaleColour } from "cmmh";
import { useMemo } from "preact/hooks";

import { LayerSlider } from "../../inspect/LayerSlider";
import { FaintBorders, MapLayers } from "../../inspect/MapLayers";
import { penaltyMap } from "../../inspect/maps";
import { figureName, PictureStage } from "../../pictures/PictureStage";
import { Raster } from "../../stage/layers";
import { ofPicture } from "../../state/results";
import { layer, layerIn, map, mapAmong } from "../../state/route";
import { Choice } from "../../ui/Choice";
import { PlotFigure } from "../../ui/Plot";
import { Equation, Try } from "../parts";
import { ContourLayer, ProbedSegment, ProbeMarker } from "../Probe";
import { live, printed, tex } from "../tex";
import {
  COST_COLOURS,
  penaltyOf,
  pin,
  probedAtom,
  smallPlot,
  type Step,
  termsOf,
  walk,
} from "../walk";

const MAPS = [
  { value: "agreement", label: "Agreement" },
  { value: "contours", label: "Contours" },
  { value: "edge", label: "Penalty" },
];

/** In the order of `Agreement.values`. The three differ in lightness too, for the colour-blind. */
const CASES = [
  { label: "", rgba: [12, 14, 20, 170] },
  { label: "Agree", rgba: [64, 196, 178, 255] },
  { label: "Border only", rgba: [255, 190, 70, 255] },
  { label: "Contour only", rgba: [222, 58, 128, 255] },
];
const CASE_COLOURS = Uint8Array.from(CASES.flatMap(({ rgba }) => rgba));
const CASE_KEY = CASES.slice(1).map(({ label, rgba }) => ({
  label,
  colour: `rgb(${rgba.slice(0, 3).join()})`,
}));

const THIN_KEY = [
  { label: "No contour (0)", colour: scaleColour(0) },
  { label: "Contour (1)", colour: scaleColour(1) },
];

/** One layer's agreement. It names the run and the layer, since the slider may have moved on. */
const agreement = ofPicture(async (session, control) => {
  const run = walk.value;
  if (!run) return undefined;
  const index = layerIn(run.volume);
  return { run, index, ...(await session.agreement(index, { ...run.options, ...control })) };
});

const probedSegment = computed(() => {
  const now = agreement.value;
  return now?.run.volume.layers[now.index].segments[probedAtom.value];
});

/** The pixels of each case in the probed segment. */
const tally = computed(() => {
  const [now, segment, counts] = [agreement.value, probedSegment.value, [0, 0, 0, 0]];
  if (!now) return counts;
  const { atoms, layers } = now.run.volume;
  const { segments } = layers[now.index];
  for (let i = 0; i < atoms.length; i++)
    if (segments[atoms[i]] === segment) counts[now.values[i]]++;
  return counts;
});

function AgreementLayer() {
  const now = agreement.value;
  const image = useMemo(
    () =>
      now && paintRegions({ ...now, count: 3, labels: new Uint32Array(now.values) }, CASE_COLOURS),
    [now],
  );
  return image ? <Raster image={image} covers={now?.covers} /> : null;
}

/** Ψ against the cost, with the probed segment on it. */
function Curve({ term, index }: { term: CostTerm; index: number }) {
  const cost = term.raw[index][probedAtom.value];
  // The curve reaches 0.99 here.
  const end = Math.max(Math.sqrt(9.2 * (term.deviation ?? 0)), cost, 1e-3);
  const point = (at: number) => [at, penaltyOf(term, at)];
  return (
    <PlotFigure
      title="From cost to penalty. The dot is the outlined segment"
      name={figureName("penalty curve")}
      inputs={[term, cost]}
      plot={() => ({
        ...smallPlot(),
        x: { label: "Edge cost", ticks: 5 },
        y: { label: "Penalty Ψ", domain: [0, 1], ticks: [0, 0.5, 1], grid: true },
        marks: [
          Plot.line(
            Array.from({ length: 81 }, (_, i) => point((end * i) / 80)),
            { stroke: COST_COLOURS.edge, strokeWidth: 2 },
          ),
          Plot.dot([point(cost)], { fill: "var(--accent)", r: 5 }),
        ],
      })}
    />
  );
}

function Scene() {
  const run = walk.value;
  const index = run ? layerIn(run.volume) : layer.value;
  const { value } = mapAmong(MAPS);
  const cost = run && penaltyMap(termsOf(run).edge, index);
  const captions = {
    agreement: { title: `Hypothesis ${index + 1}`, legend: CASE_KEY },
    contours: { title: "The contours, before widening", legend: THIN_KEY },
    edge: { title: `Edge penalty of hypothesis ${index + 1}`, legend: cost?.legend },
  };
  return (
    <>
      <PictureStage {...captions[value as keyof typeof captions]} onPick={pin}>
        {value === "agreement" && <AgreementLayer />}
        {value === "contours" && <ContourLayer isThin />}
        {value === "edge" && cost && (
          <>
            <MapLayers volume={run.volume} map={cost} look="mean" />
            <FaintBorders volume={run.volume} grouping={run.volume.layers[index]} />
          </>
        )}
        {value !== "contours" && <ProbedSegment />}
        <ProbeMarker />
      </PictureStage>
      <div class="dock">
        <div class="row">
          <LayerSlider volume={run?.volume} playable />
          <Choice label="Map" value={value} among={MAPS} onChange={(next) => (map.value = next)} />
        </div>
        {run && <Curve term={termsOf(run).edge} index={index} />}
      </div>
    </>
  );
}

function EdgeCost() {
  const now = agreement.value;
  const [, both, borderOnly, contourOnly] = tally.value;
  const [edge, contour] = [now && termsOf(now.run).edge, Math.max(1, both + contourOnly)];
  const cost = printed((borderOnly + contourOnly) / contour, 3);
  return (
    <Equation
      source="The edge cost (the paper’s equation 2), and its penalty"
      formula={tex`\begin{aligned} \mathrm{Cost}_e &= \frac{\sum |E_S - E_R|}{\sum E_R} \\[2pt]
        \Psi_e &= 1 - \exp\!\big(-\mathrm{Cost}_e^{\,2} \,/\, (2\sigma)\big) \end{aligned}`}
      where={[
        ["E_S", "1 on the borders of the hypothesis’s segments (S), and 0 elsewhere"],
        [
          "E_R",
          "1 on the contours, which are the reference (R), and 0 elsewhere. Both sums run over the segment’s pixels",
        ],
        [tex`\Psi_e`, "psi, the penalty: the cost on a scale from 0 to 1. The e stands for edge"],
        [
          tex`\sigma`,
          "sigma, the standard deviation of this cost over the whole volume, which the authors do not square. A few very bad segments make it large, and ordinary penalties small",
        ],
      ]}
      at={now && `The outlined segment of hypothesis ${now.index + 1}, in pixels`}
      numbers={
        edge &&
        tex`\begin{aligned} \mathrm{Cost}_e &= \frac{${live("borderOnly", borderOnly)} + ${live("contourOnly", contourOnly)}}{${live("contour", contour)}}
          = ${live("cost", cost, 3)} \\
          \Psi_e &= 1 - \exp\!\Big(\!-\frac{${live("costAgain", cost, 3)}^2}{2 \cdot ${live("deviation", edge.deviation ?? 0, 3)}}\Big)
          = ${live("penalty", penaltyOf(edge, cost), 3)} \end{aligned}`
      }
    />
  );
}

function Lesson() {
  return (
    <>
      <p>
        Which segments are good? The first test:{" "}
        <b>a good segment’s border follows the picture’s contours</b>, and no contour runs through
        it. <b>Contours</b> are the thin lines that a separate program, the detector, takes for the
        outlines of objects. The paper’s detector is a set of decision trees; here the network of
        step 9 stands in for it.
      </p>
      <p>
        Borders and contours are both widened a little, so that a near miss is free. A segment then
        pays for each pixel with a border only and each with a contour only, divided by its pixels
        of contour.
      </p>
      <EdgeCost />
      <Try>
        Slide to hypothesis 1, and amber borders appear where there is no contour. Slide to 30, and
        pink contours are left with no border. Point at a segment to see its bill.
      </Try>
    </>
  );
}

export const contours: Step = {
  title: "Do its borders follow contours?",
  block: "Cost",
  Scene,
  Lesson,
};
