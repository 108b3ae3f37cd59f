import * as Plot from "@observablehq/plot";
import { computed, signal } from "@preact/signals";

import { FaintBorders, MapLayers } from "../../inspect/MapLayers";
import { winnerMap } from "../../inspect/maps";
import { LAMBDA_SCALE } from "../../options/OptionControl";
import { figureName, PictureStage } from "../../pictures/PictureStage";
import { type Analysis, ofPicture } from "../../state/results";
import { counted } from "../../ui/format";
import { Play } from "../../ui/Play";
import { PlotFigure } from "../../ui/Plot";
import { linearScale, Slider } from "../../ui/Slider";
import { Equation, M, Try } from "../parts";
import { live, tex } from "../tex";
import { change, SMALL_PLOT, type Step, walk, walkSettings } from "../walk";

/** The sweep that the user has moved to, and in which run. Any other run shows its best. */
const picked = signal<{ run: Analysis; sweep: number }>();

const sweep = computed(() => {
  const run = walk.value;
  return run && picked.value?.run === run ? picked.value.sweep : (run?.fusion.best ?? 0);
});

function pick(next: number): void {
  if (walk.value) picked.value = { run: walk.value, sweep: next };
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
        ...SMALL_PLOT,
        height: 112,
        marginTop: 20,
        marginLeft: 62,
        x: { label: null, ticks: points.map(([index]) => index), tickFormat: "d", inset: 14 },
        y: { label: null, ticks: 3, nice: true, grid: true },
        marks: [
          Plot.ruleX([sweep.value], { strokeWidth: 7, strokeOpacity: 0.18 }),
          Plot.line(points, { stroke: "var(--accent)", strokeWidth: 2, marker: "dot" }),
          Plot.text([points[best]], { text: () => "kept", dy: -12, fill: "var(--accent)" }),
        ],
      })}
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
      >
        {winners && <MapLayers volume={run.volume} map={winners} look="mean" />}
        {pieces.value && <FaintBorders {...pieces.value} />}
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
            onChange={(next) => change("lambda", next)}
          />
        </div>
        {run && <Energy run={run} />}
      </div>
    </>
  );
}

function Worked() {
  const [sweeps, now] = [walk.value?.fusion.sweeps, sweep.value];
  return (
    <Equation
      source="The energy, and a message (equations 4 and 7)"
      formula={tex`\begin{aligned} E &= \textstyle\sum_p \mathrm{cost}_p(\alpha_p) + \lambda \sum_{p,q} |\alpha_p - \alpha_q| \\[4pt]
        m_{p \to q}(i) &= \min_j \big[\, \mathrm{cost}_p(j) + \lambda\,|i - j| \\[-2pt]
        &\qquad\quad + \textstyle\sum_{n \ne q} m_{n \to p}(j) \,\big] \end{aligned}`}
      at={`Before any message, and after sweep ${now}`}
      numbers={
        sweeps &&
        tex`E = ${live("firstEnergy", sweeps[0].energy, 1)} \ \to\ ${live("energy", sweeps[now].energy, 1)}`
      }
    />
  );
}

function Lesson() {
  return (
    <>
      <p>
        If each pixel simply took its cheapest hypothesis <M>\alpha</M>, neighbours would disagree
        over trifles and objects would crumble. So neighbours also pay <M>\lambda</M> for each layer
        between their choices.
      </p>
      <p>
        <b>Belief propagation</b> looks for the lowest total. Each pixel tells each neighbour, “if
        you take hypothesis <M>i</M>, this is the best that I can do.” News spreads with every
        sweep, and the sweep of lowest energy is kept.
      </p>
      <Worked />
      <Try>
        Raise <M>\lambda</M> to about 0.01 and play the sweeps: specks join their surroundings. Near
        1, large areas must share one hypothesis, and we are almost back to a single <M>\kappa</M>.
      </Try>
    </>
  );
}

export const propagation: Step = { title: "Let neighbours agree", block: "Fuse", Scene, Lesson };
