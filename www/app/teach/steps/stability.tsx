import { computed } from "@preact/signals";
import type { Layer, Volume } from "cmmh";
import { Trophy } from "lucide-preact";

import { LayerSlider } from "../../inspect/LayerSlider";
import { FaintBorders, useRegions } from "../../inspect/MapLayers";
import { PictureStage } from "../../pictures/PictureStage";
import { Spotlight } from "../../stage/layers";
import type { Analysis } from "../../state/results";
import { layer, layerIn } from "../../state/route";
import { Button } from "../../ui/Button";
import { Equation, M, Try } from "../parts";
import { ProbeMarker, ProbeTrace } from "../Probe";
import { live, printed, tex } from "../tex";
import { lowestOf } from "../Trace";
import {
  atProbe,
  COST_COLOURS,
  COST_KEY,
  penaltyOf,
  pin,
  probedAtom,
  type Step,
  termsOf,
  walk,
} from "../walk";

const CHANNELS = [
  { label: "L", colour: "var(--text)" },
  { label: "a", colour: "var(--danger)" },
  { label: "b", colour: "var(--accent)" },
];

/** The mean of the two penalties at the probe, in each hypothesis. */
const meanPenalties = computed(() => {
  if (!walk.value) return [];
  const [edge, stability] = Object.values(termsOf(walk.value)).map(({ penalty }) =>
    atProbe(penalty),
  );
  return edge.map((penalty, index) => (penalty + stability[index]) / 2);
});
const cheapest = computed(() => lowestOf(meanPenalties.value));

/** μ of the segment that holds an atom, in one channel. */
function meanAt({ segments, means }: Layer, atom: number, channel: number): number {
  return means[3 * segments[atom] + channel];
}

/** The probed pixel across all hypotheses. */
function Traces({ run }: { run: Analysis }) {
  const [atom, { layers }, terms] = [probedAtom.value, run.volume, termsOf(run)];
  return (
    <div class="side-by-side">
      <ProbeTrace
        title="Its segment’s mean colour"
        axis="Mean μ"
        legend={CHANNELS}
        series={CHANNELS.map(({ colour }, channel) => ({
          values: layers.map((one) => meanAt(one, atom, channel)),
          look: { stroke: colour },
        }))}
      />
      <ProbeTrace
        title="Its two penalties"
        axis="Penalty Ψ"
        legend={COST_KEY}
        including={[0, 1]}
        series={(["edge", "stability"] as const).map((name) => ({
          values: atProbe(terms[name].penalty),
          look: { stroke: COST_COLOURS[name] },
        }))}
      />
      <ProbeTrace
        title="The mean of the two"
        axis="Mean penalty"
        legend={[{ colour: "var(--muted)", label: "Low values are spread out" }]}
        isStretched
        series={[{ values: meanPenalties.value, look: {}, marksLowest: true }]}
      />
    </div>
  );
}

/** Everything but the probed segment is dimmed. */
const VEIL = { inside: [0, 0, 0, 0], outside: [12, 14, 24, 105] };

function ProbedSpotlight({ volume }: { volume: Volume }) {
  const grouping = volume.layers[layerIn(volume)];
  const label = grouping.segments[probedAtom.value];
  return <Spotlight regions={useRegions(volume, grouping)} label={label} {...VEIL} />;
}

function CheapestNote() {
  return <>hypothesis {cheapest.value + 1} has the lowest penalties at this pixel</>;
}

function Scene() {
  const run = walk.value;
  const now = run ? layerIn(run.volume) : layer.value;
  return (
    <>
      <PictureStage title={`Hypothesis ${now + 1}`} note={run && <CheapestNote />} onPick={pin}>
        {run && <ProbedSpotlight volume={run.volume} />}
        {run && <FaintBorders volume={run.volume} grouping={run.volume.layers[now]} />}
        <ProbeMarker />
      </PictureStage>
      <div class="dock">
        <div class="row">
          <LayerSlider volume={run?.volume} playable />
          <Button icon={Trophy} onClick={() => (layer.value = cheapest.value)}>
            Show the lowest
          </Button>
        </div>
        {run && <Traces run={run} />}
      </div>
    </>
  );
}

function numbersOf(run: Analysis, now: number, atom: number): string {
  const { layers } = run.volume;
  const bends = CHANNELS.map(({ label }, channel) => {
    // Each end layer is its own neighbour.
    const [finer, here, coarser] = [now - 1, now, now + 1].map((index) =>
      printed(meanAt(layers[index] ?? layers[now], atom, channel), 1),
    );
    const bend = Math.abs(2 * here - finer - coarser);
    const line = tex`${label}\!: &\ |2 \cdot ${live(`mean${label}`, here, 1)} - ${live(`finer${label}`, finer, 1)}
      - ${live(`coarser${label}`, coarser, 1)}| = ${live(`bend${label}`, bend, 1)} \\`;
    return { bend, line };
  });
  const cost = bends.reduce((sum, { bend }) => sum + bend, 0);
  return tex`\begin{aligned} ${bends.map(({ line }) => line).join("")}
    &\ \mathrm{Cost}_c = ${live("stability", cost, 1)}, \quad
    \Psi_c = ${live("stabilityPenalty", penaltyOf(termsOf(run).stability, cost), 3)} \end{aligned}`;
}

function Worked() {
  const run = walk.value;
  const now = run ? layerIn(run.volume) : 0;
  const deviation = run && termsOf(run).stability.deviation;
  return (
    <Equation
      source="The stability cost (the paper’s equation 3)"
      formula={tex`\mathrm{Cost}_c = \sum_{L,\,a,\,b} |2\mu^i - \mu^{i-1} - \mu^{i+1}|`}
      where={[
        [
          tex`\mu^i`,
          "the mean of one channel over the pixel’s segment in hypothesis i. The raised i is not a power",
        ],
        ["c", "stands for colour"],
        [
          tex`\Psi_c`,
          `the penalty, by the curve of step 4 with this cost’s own σ${deviation === undefined ? "" : ` of ${deviation.toFixed(3)}`}`,
        ],
      ]}
      at={`The marked pixel, in hypothesis ${now + 1}`}
      numbers={run && numbersOf(run, now, probedAtom.value)}
    />
  );
}

function Lesson() {
  return (
    <>
      <p>
        The second test:{" "}
        <b>
          a good segment survives a small change of <M>\kappa</M>
        </b>
        . Follow one pixel from the finest hypothesis to the coarsest. While its segment stays the
        same, so does that segment’s mean colour. A jump means that the segment has just swallowed
        something else, so the hypotheses on both sides of a jump pay for it.
      </p>
      <Worked />
      <Try>
        Point at the picture, and click to pin the marked pixel. Find a jump in the first plot and
        the spike that it makes in the second. Then show the hypothesis whose penalties are lowest.
      </Try>
    </>
  );
}

export const stability: Step = { title: "Does it stay the same?", block: "Cost", Scene, Lesson };
