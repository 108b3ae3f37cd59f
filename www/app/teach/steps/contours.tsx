import { computed } from "@preact/signals";
import { paintRegions, paintScale } from "cmmh";
import { useMemo } from "preact/hooks";

import { LayerSlider } from "../../inspect/LayerSlider";
import { FaintBorders, MapLayers } from "../../inspect/MapLayers";
import { penaltyMap } from "../../inspect/maps";
import { PictureStage } from "../../pictures/PictureStage";
import { Raster } from "../../stage/layers";
import { walkOptions } from "../../state/options";
import { ofPicture } from "../../state/results";
import { layer, layerIn, map, mapAmong } from "../../state/route";
import { Choice } from "../../ui/Choice";
import { Equation, M, Try } from "../parts";
import { ProbedSegment, ProbeMarker } from "../Probe";
import { live, tex } from "../tex";
import { pin, probedAtom, type Step, termsOf, walk } from "../walk";

const MAPS = [
  { value: "agreement", label: "Agreement" },
  { value: "contours", label: "Contours" },
  { value: "edge", label: "Edge cost" },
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

const strengths = ofPicture((session, control) =>
  session.contours({ ...walkOptions.value, ...control }),
);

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

function ContourLayer() {
  const now = strengths.value;
  const image = useMemo(() => now && paintScale(now, now.strength, [0, 1]), [now]);
  return image ? <Raster image={image} covers={now?.covers} /> : null;
}

function Scene() {
  const run = walk.value;
  const index = run ? layerIn(run.volume) : layer.value;
  const { value } = mapAmong(MAPS);
  const cost = run && penaltyMap(termsOf(run).edge, index);
  const captions = {
    agreement: { title: `Hypothesis ${index + 1}`, legend: CASE_KEY },
    contours: { title: "Contour strength", legend: { low: "0", high: "1" } },
    edge: { title: `Edge cost of hypothesis ${index + 1}`, legend: cost?.legend },
  };
  return (
    <>
      <PictureStage {...captions[value as keyof typeof captions]} onPick={pin}>
        {value === "agreement" && <AgreementLayer />}
        {value === "contours" && <ContourLayer />}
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
      </div>
    </>
  );
}

function EdgeCost() {
  const [now, atom] = [agreement.value, probedAtom.value];
  const [, both, borderOnly, contourOnly] = tally.value;
  const edge = now && termsOf(now.run).edge;
  return (
    <Equation
      source="The edge cost (equation 2)"
      formula={tex`\mathrm{Cost}_e = \frac{\sum_{\text{segment}} |E_S - E_R|}{\sum_{\text{segment}} E_R}
        = \frac{\text{disagreement}}{\text{contour}}`}
      at={now && `The outlined segment of hypothesis ${now.index + 1}, in pixels`}
      numbers={
        edge &&
        tex`\begin{aligned} \mathrm{Cost}_e &= \frac{${live("borderOnly", borderOnly)} \text{ border only}
          + ${live("contourOnly", contourOnly)} \text{ contour only}}{${live("contour", Math.max(1, both + contourOnly))}} \\
          &= ${live("cost", edge.raw[now.index][atom], 3)} \text{, a penalty of } \Psi_e = ${live("penalty", edge.penalty[now.index][atom], 3)}
          \end{aligned}`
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
        it.
      </p>
      <p>
        A detector finds the contours <M>E_R</M>, and each hypothesis has its borders <M>E_S</M>.
        Both are widened a little, so that a near miss is free. A segment pays for each pixel where
        only one of them is present. The cost is then squeezed into a penalty <M>\Psi_e</M> from 0
        to 1.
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
