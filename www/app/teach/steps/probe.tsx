import { computed } from "@preact/signals";
import type { Layer, Volume } from "cmmh";
import { Trophy } from "lucide-preact";

import { LayerSlider } from "../../inspect/LayerSlider";
import { FaintBorders, useRegions } from "../../inspect/MapLayers";
import { figureName, PictureStage } from "../../pictures/PictureStage";
import { Spotlight } from "../../stage/layers";
import type { Analysis } from "../../state/results";
import { layer, layerIn } from "../../state/route";
import { Button } from "../../ui/Button";
import { Equation, M, Try } from "../parts";
import { ProbeMarker } from "../Probe";
import { live, tex } from "../tex";
import { Trace } from "../Trace";
import { COST_COLOURS, COST_KEY, pin, probedAtom, type Step, termsOf, walk } from "../walk";

const winner = computed(() => walk.value?.fusion.chosen[probedAtom.value] ?? 0);

/** μ of the segment that holds an atom: L, a and b. */
function meanAt({ segments, means }: Layer, atom: number): Float32Array {
  return means.subarray(3 * segments[atom], 3 * segments[atom] + 3);
}

function colourAt({ segments, colours }: Layer, atom: number): string {
  return `rgb(${colours.subarray(4 * segments[atom], 4 * segments[atom] + 3).join()})`;
}

/** The probed pixel across all hypotheses, with the slider's and the winner marked. */
function Traces({ run }: { run: Analysis }) {
  const [atom, { layers }, terms] = [probedAtom.value, run.volume, termsOf(run)];
  const across = (table: Float32Array[]) => table.map((values) => values[atom]);
  const titled = (title: string) => ({
    title,
    name: figureName(title),
    now: layerIn(run.volume),
    winner: winner.value,
  });
  return (
    <div class="side-by-side">
      <Trace
        {...titled("Its segment’s mean colour")}
        legend={[{ colour: "var(--muted)", label: "Lightness, by hypothesis" }]}
        series={[
          {
            values: layers.map((one) => meanAt(one, atom)[0]),
            look: { "stroke-width": 1 },
            dots: layers.map((one) => colourAt(one, atom)),
          },
        ]}
      />
      <Trace
        {...titled("Its two penalties")}
        legend={COST_KEY}
        including={[0, 1]}
        series={(["edge", "stability"] as const).map((name) => ({
          values: across(terms[name].penalty),
          look: { stroke: COST_COLOURS[name] },
        }))}
      />
      <Trace
        {...titled("Its cost and belief")}
        legend={[
          { colour: "var(--muted)", label: "Cost" },
          { colour: "var(--accent)", label: "Belief" },
        ]}
        including={[0]}
        series={[
          {
            values: across(run.costs.combined),
            look: { "stroke-width": 4, "stroke-opacity": 0.45 },
          },
          { values: across(run.fusion.beliefs), look: { stroke: "var(--accent)" } },
        ]}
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

function GoToWinner() {
  return (
    <Button icon={Trophy} onClick={() => (layer.value = winner.value)}>
      Show the winner
    </Button>
  );
}

function WinnerNote() {
  return <>hypothesis {winner.value + 1} wins at this pixel</>;
}

function Scene() {
  const run = walk.value;
  const now = run ? layerIn(run.volume) : layer.value;
  return (
    <>
      <PictureStage title={`Hypothesis ${now + 1}`} note={run && <WinnerNote />} onPick={pin}>
        {run && <ProbedSpotlight volume={run.volume} />}
        {run && <FaintBorders volume={run.volume} grouping={run.volume.layers[now]} />}
        <ProbeMarker />
      </PictureStage>
      <div class="dock">
        <div class="row">
          <LayerSlider volume={run?.volume} playable />
          <GoToWinner />
        </div>
        {run && <Traces run={run} />}
      </div>
    </>
  );
}

function numbersOf(run: Analysis, now: number, atom: number): string {
  const { layers } = run.volume;
  const { edge, stability } = termsOf(run);
  // Each end layer is its own neighbour.
  const [finer, here, coarser] = [now - 1, now, now + 1].map(
    (index) => meanAt(layers[index] ?? layers[now], atom)[0],
  );
  const [edgePart, stabilityPart] = [edge, stability].map(
    ({ name, weights, penalty }) =>
      tex`${live(`${name}Weight`, weights[now], 2)} \cdot ${live(`${name}Penalty`, penalty[now][atom], 3)}`,
  );
  const sum =
    edge.weights[now] * edge.penalty[now][atom] +
    stability.weights[now] * stability.penalty[now][atom];
  return tex`\begin{aligned}
    \mathrm{Cost}_c &= |2 \cdot ${live("mean", here, 1)} - ${live("finer", finer, 1)} - ${live("coarser", coarser, 1)}| + \dots \\
      &= ${live("stability", stability.raw[now][atom], 2)} \text{, a penalty of } \Psi_c = ${live("stabilityPenalty", stability.penalty[now][atom], 3)} \\
    \mathrm{cost} &= ${edgePart} + ${stabilityPart} = ${live("sum", sum, 3)} \\
      &\to ${live("combined", run.costs.combined[now][atom], 3)} \text{ after a } 5{\times}5 \text{ median} \\
    \mathrm{belief} &= \mathrm{cost} + \text{messages} = ${live("belief", run.fusion.beliefs[now][atom], 3)}
    \end{aligned}`;
}

function Worked() {
  const run = walk.value;
  const now = run ? layerIn(run.volume) : 0;
  return (
    <Equation
      source="The stability cost, and the sum (equations 3 and 4)"
      formula={tex`\begin{aligned} \mathrm{Cost}_c &= \textstyle\sum_{L,a,b} |2\mu^i - \mu^{i-1} - \mu^{i+1}| \\[2pt]
        \mathrm{cost} &= \omega_e \Psi_e + \omega_c \Psi_c \end{aligned}`}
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
        . Follow one pixel up through the volume. While its segment stays the same, so does that
        segment’s mean colour <M>\mu</M>. A jump means that it has just swallowed something else.
      </p>
      <p>
        The two penalties are weighted and added. The pixel’s neighbours then have their say, which
        turns cost into <b>belief</b>. The lowest belief wins.
      </p>
      <Worked />
      <Try>
        Point at an object and click to pin the probe. Find a jump in the first plot and the spike
        that it makes in the second. Then show the winner.
      </Try>
    </>
  );
}

export const probe: Step = { title: "Follow one pixel", block: "Cost", Scene, Lesson };
