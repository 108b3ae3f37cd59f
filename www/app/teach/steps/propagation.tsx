import * as Plot from "@observablehq/plot";
import { batch, computed } from "@preact/signals";

import { FaintBorders, MapLayers } from "../../inspect/MapLayers";
import { winnerMap } from "../../inspect/maps";
import { LAMBDA_SCALE } from "../../options/OptionControl";
import { figureName, PictureStage } from "../../pictures/PictureStage";
import { between, linked } from "../../state/linked";
import { type Analysis, ofPicture } from "../../state/results";
import { counted } from "../../ui/format";
import { Play } from "../../ui/Play";
import { PlotFigure } from "../../ui/Plot";
import { linearScale, Slider } from "../../ui/Slider";
import { Equation, M, Try } from "../parts";
import { ProbeMarker } from "../Probe";
import { live, printed, tex } from "../tex";
import { Trace } from "../Trace";
import { atProbe, change, pin, smallPlot, type Step, walk, walkSettings } from "../walk";

/** The sweep that the user has moved to. Until then, the best is shown. */
const picked = linked<number | undefined>("sweep", undefined, between(0, 50));

const sweep = computed(() => {
  const { sweeps = [0], best = 0 } = walk.value?.fusion ?? {};
  return Math.min(Math.floor(picked.value ?? best), sweeps.length - 1);
});

function pick(next: number | undefined): void {
  picked.value = next;
}

const pieces = ofPicture(async (session, control) => {
  const run = walk.value;
  if (!run) return undefined;
  const { chosen } = await session.mergingOf(run.fusion.sweeps[sweep.value].chosen, {
    ...run.options,
    ...control,
  });
  return { volume: run.volume, grouping: chosen };
});

function Energy({ run }: { run: Analysis }) {
  const { sweeps, best } = run.fusion;
  const points = sweeps.map(({ energy }, index) => [index, energy]);
  return (
    <PlotFigure
      title="Energy after each sweep"
      name={figureName("energy")}
      inputs={[run, sweep.value]}
      plot={() => ({
        ...smallPlot(),
        marginTop: 20,
        x: { label: "Sweep", ticks: points.map(([index]) => index), tickFormat: "d", inset: 14 },
        y: {
          label: "Energy E",
          domain: [0, Math.max(...sweeps.map(({ energy }) => energy)) || 1],
          tickFormat: "~s",
          ticks: 3,
          nice: true,
          grid: true,
        },
        marks: [
          Plot.ruleX([sweep.value], { strokeWidth: 7, strokeOpacity: 0.18 }),
          Plot.line(points, { stroke: "var(--accent)", strokeWidth: 2, marker: "dot" }),
          Plot.text([points[best]], { text: () => "kept", dy: -12, fill: "var(--accent)" }),
        ],
      })}
    />
  );
}

function Beliefs({ run }: { run: Analysis }) {
  return (
    <Trace
      title="The marked pixel, in the sweep that is kept"
      name={figureName("cost and belief")}
      axis="Cost, belief"
      legend={[
        { colour: "var(--muted)", label: "Cost" },
        { colour: "var(--accent)", label: "Belief" },
      ]}
      isStretched
      series={[
        { values: atProbe(run.costs.combined), look: { "stroke-width": 3, "stroke-opacity": 0.6 } },
        {
          values: atProbe(run.fusion.beliefs),
          look: { stroke: "var(--accent)" },
          marksLowest: true,
        },
      ]}
    />
  );
}

function Scene() {
  const [run, now, { lambda }] = [walk.value, sweep.value, walkSettings.value];
  const last = (run?.fusion.sweeps.length ?? 1) - 1;
  const used = new Set(run?.fusion.sweeps[now].chosen).size;
  const winners = run && winnerMap(run, run.fusion.sweeps[now].chosen);
  return (
    <>
      <PictureStage
        title={now === 0 ? "Winners before any message" : `Winners after sweep ${now}`}
        note={
          pieces.value &&
          `${counted(pieces.value.grouping.count, "piece")}, from ${used} of the hypotheses`
        }
        legend={winners?.legend}
        onPick={pin}
      >
        {winners && <MapLayers volume={run.volume} map={winners} look="mean" />}
        {pieces.value && <FaintBorders {...pieces.value} />}
        <ProbeMarker />
      </PictureStage>
      <div class="dock">
        <div class="row">
          <div class="row layer-slider">
            <Play
              every={700}
              isAtEnd={now === last}
              rewind={() => pick(0)}
              advance={() => pick(now + 1)}
            />
            <Slider
              label="Sweep"
              value={now}
              text={`${now} of ${last}`}
              scale={linearScale(0, last)}
              disabled={last === 0}
              onChange={pick}
            />
          </div>
          <Slider
            label="Smoothness"
            value={lambda}
            text={`λ = ${lambda}`}
            scale={LAMBDA_SCALE}
            onChange={(next) => batch(() => (change("lambda", next), pick(undefined)))}
          />
        </div>
        {run && (
          <div class="side-by-side">
            <Energy run={run} />
            <Beliefs run={run} />
          </div>
        )}
      </div>
    </>
  );
}

function Worked() {
  const [sweeps, now] = [walk.value?.fusion.sweeps, sweep.value];
  const [first, last] = [0, now].map((index) => printed(sweeps?.[index].energy ?? 0, 1));
  return (
    <Equation
      source="The energy, a message and a belief (the paper’s equations 4, 7 and 8)"
      formula={tex`\begin{aligned} E &= \textstyle\sum_p \mathrm{cost}_p(\alpha_p) + \lambda \sum_{p,q} |\alpha_p - \alpha_q| \\[4pt]
        m_{p \to q}(i) &= \min_j \big[\, \mathrm{cost}_p(j) + \lambda\,|i - j| \\[-2pt]
        &\qquad\quad + \textstyle\sum_{o \ne q} m_{o \to p}(j) \,\big] \\[2pt]
        \mathrm{belief}_p(i) &= \mathrm{cost}_p(i) + \textstyle\sum_q m_{q \to p}(i) \end{aligned}`}
      where={[
        [tex`\alpha_p`, "alpha, the number of the hypothesis that pixel p takes"],
        [tex`\lambda`, "lambda, what two neighbours pay for each layer between their choices"],
        [
          tex`m_{p \to q}(i)`,
          "p’s message to its neighbour q, for the case that q takes hypothesis i",
        ],
        [tex`j,\ o`, "a hypothesis that p might take, and each of p’s other neighbours"],
      ]}
      at={`Before any message, and after sweep ${now}`}
      numbers={
        sweeps &&
        tex`E = ${live("firstEnergy", first, 1)} \to ${live("energy", last, 1)}
          \quad (${live("kept", first ? (100 * last) / first : 100, 1)}\%\text{ is left})`
      }
    />
  );
}

function Lesson() {
  return (
    <>
      <p>
        If each pixel simply took its cheapest hypothesis, neighbours would disagree over trifles
        and objects would crumble. So neighbours also pay for disagreeing. The <b>energy</b>{" "}
        <M>E</M> is the whole bill: every pixel’s cost, plus those payments.
      </p>
      <p>
        <b>Belief propagation</b> looks for the choices of least energy. Each pixel sends each
        neighbour a <b>message</b>: “if you take hypothesis <M>i</M>, this is the least that I and
        the pixels behind me can pay.” One round of all messages is a <b>sweep</b>. A pixel’s{" "}
        <b>belief</b> is its own cost plus the messages that it gets, and the hypothesis of lowest
        belief is its <b>winner</b>. The sweep of lowest energy is kept. A <b>piece</b> is an area
        whose pixels have one winner, and lie in one of its segments.
      </p>
      <Worked />
      <Try>
        Play the sweeps, and specks join their surroundings. This step starts with a large{" "}
        <M>\lambda</M> so that you can see that. Lower it to the paper’s 0.0001: belief then lies on
        top of cost, and the energy hardly falls, so in the paper this stage matters little. Near 1,
        large areas must share one hypothesis, and we are almost back to a single <M>\kappa</M>.
      </Try>
    </>
  );
}

export const propagation: Step = { title: "Let neighbours agree", block: "Fuse", Scene, Lesson };
