import type { CostTerm } from "cmmh";

import { LayerSlider } from "../../inspect/LayerSlider";
import { FaintBorders, MapLayers } from "../../inspect/MapLayers";
import { penaltyMap, resultMap } from "../../inspect/maps";
import { PictureStage } from "../../pictures/PictureStage";
import type { Analysis } from "../../state/results";
import { layer, layerIn, map, mapAmong } from "../../state/route";
import { Choice } from "../../ui/Choice";
import { counted } from "../../ui/format";
import { linearScale, Slider } from "../../ui/Slider";
import { Equation, Try } from "../parts";
import { ProbedSegment, ProbeMarker, ProbeTrace } from "../Probe";
import { live, printed, tex } from "../tex";
import { atProbe, change, pin, probedAtom, type Step, walk, walkSettings } from "../walk";

const MAPS = [
  { value: "learned", label: "Learned cost" },
  { value: "result", label: "Result" },
];
const FOCUS = linearScale(0, 30, 0.5);
const DETAIL = linearScale(0, 1, 0.01);

const learnedOf = ({ costs }: Analysis) =>
  costs.terms.find(({ name }) => name === "learned") as CostTerm;

function Traces({ run }: { run: Analysis }) {
  return (
    <div class="side-by-side">
      <ProbeTrace
        title="The marked pixel’s learned penalty"
        axis="Penalty Ψ"
        including={[0, 1]}
        series={[{ values: atProbe(learnedOf(run).penalty), look: {}, marksLowest: true }]}
      />
      <ProbeTrace
        title="With the bowl added"
        axis="Cost"
        isStretched
        series={[
          { values: [...run.costs.tilts], look: { "stroke-dasharray": "4 3" } },
          {
            values: atProbe(run.costs.combined),
            look: { stroke: "var(--accent)" },
            marksLowest: true,
          },
        ]}
      />
    </div>
  );
}

function Scene() {
  const [run, { focus, detail }, { value }] = [walk.value, walkSettings.value, mapAmong(MAPS)];
  const now = run ? layerIn(run.volume) : layer.value;
  const cost = run && value === "learned" ? penaltyMap(learnedOf(run), now) : undefined;
  return (
    <>
      <PictureStage
        title={value === "learned" ? `Learned penalty of hypothesis ${now + 1}` : "Result"}
        note={run && !cost && counted(run.merging.merged.count, "segment")}
        legend={cost?.legend}
        onPick={pin}
      >
        {run && <MapLayers volume={run.volume} map={cost ?? resultMap(run)} look="labels" />}
        {run && cost && <FaintBorders volume={run.volume} grouping={run.volume.layers[now]} />}
        {cost && <ProbedSegment />}
        <ProbeMarker />
      </PictureStage>
      <div class="dock">
        <div class="row">
          <LayerSlider volume={run?.volume} playable />
          <Choice label="Map" value={value} among={MAPS} onChange={(next) => (map.value = next)} />
        </div>
        <div class="row">
          <Slider
            label="Detail"
            value={detail}
            text={detail.toFixed(2)}
            scale={DETAIL}
            onChange={(next) => change("detail", next)}
          />
          <Slider
            label="Focus"
            value={focus}
            scale={FOCUS}
            onChange={(next) => change("focus", next)}
          />
        </div>
        {run && <Traces run={run} />}
      </div>
    </>
  );
}

function Worked() {
  const run = walk.value;
  const now = run ? layerIn(run.volume) : 0;
  const [penalty, bowl] = [
    run && learnedOf(run).penalty[now][probedAtom.value],
    run?.costs.tilts[now],
  ].map((value = 0) => printed(value, 3));
  return (
    <Equation
      source="The cost in this page’s default"
      formula={tex`\mathrm{cost}_p(i) = \Psi_l + B(i)`}
      where={[
        [
          tex`\Psi_l`,
          "the learned (l) penalty of p’s segment in hypothesis i: 0 if it looks exactly right, and 1 if wholly wrong",
        ],
        [
          "B(i)",
          "the bowl, dashed in the plot: an extra cost that grows with the distance from a preferred hypothesis. Detail chooses that hypothesis, and Focus how fast the cost grows",
        ],
      ]}
      at={`The marked pixel, in hypothesis ${now + 1}`}
      numbers={
        run &&
        tex`\mathrm{cost} = ${live("learned", penalty, 3)} + ${live("bowl", bowl, 3)} = ${live("sum", penalty + bowl, 3)}`
      }
    />
  );
}

function Lesson() {
  return (
    <>
      <p>
        The paper’s two tests were designed by hand. Work replaces them with one that was{" "}
        <b>learned</b>. A second, tiny network reads 40 measurements, such as the segment’s size,
        the contours on and inside its border, and how well the pixel fits in it. It predicts how
        far the segment is from the one that the larger network would have drawn around that pixel.
      </p>
      <Worked />
      <p>
        Fusing and finishing then go as in steps 7 and 8. Be warned that this cost matters little:
        the bowl keeps each pixel near one hypothesis, and on test photographs the learned penalty
        changes the score by about a thousandth. A flatter bowl gives it more say, but scores no
        better.
      </p>
      <Try>
        Slide through the hypotheses, and watch an object turn yellow as it is swallowed. Then show
        the result, and take Focus down to 0, so that the learned penalty decides alone.
      </Try>
    </>
  );
}

export const learned: Step = { title: "Learn the cost", block: "Learn", Scene, Lesson };
