import * as Plot from "@observablehq/plot";
import { paintRegions, type Scores as Measured, stableColours } from "cmmh";
import { Tags } from "lucide-preact";
import { useMemo } from "preact/hooks";

import { figureName } from "../pictures/PictureStage";
import { sampled } from "../stage/view";
import { openLabels } from "../state/files";
import { labelFiles } from "../state/labels";
import { linked, oneOf } from "../state/linked";
import { current } from "../state/pictures";
import { layerIn } from "../state/route";
import { transact } from "../state/storage";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { MapFigure } from "../ui/Figure";
import { FileButton } from "../ui/FileButton";
import { counted } from "../ui/format";
import { PlotFigure } from "../ui/Plot";
import { IgnoredLabel } from "./IgnoredLabel";
import { firstLabels, hypothesisScores, labelSource, resultScores, truth } from "./scoring";

const METRICS = [
  { value: "pri", label: "PRI", better: "higher", digits: 3, title: "Probabilistic Rand index" },
  {
    value: "voi",
    label: "VOI",
    better: "lower",
    digits: 2,
    title: "Variation of information, in bits",
  },
  {
    value: "cov",
    label: "COV",
    better: "higher",
    digits: 3,
    title: "Covering of the labelled segments",
  },
  {
    value: "bde",
    label: "BDE",
    better: "lower",
    digits: 1,
    title: "Boundary displacement error, in pixels",
  },
] as const;

/** The longest side of the small map of the labels. */
const LABELS_SIDE = 720;

const plotted = linked("metric", "cov", oneOf(METRICS.map(({ value }) => value)));

function Row({ name, scores }: { name: string; scores?: Measured }) {
  return (
    <tr>
      <th scope="row">{name}</th>
      {METRICS.map(({ value, digits }) => (
        <td key={value}>{scores?.[value].toFixed(digits) ?? "…"}</td>
      ))}
    </tr>
  );
}

function Table() {
  const layers = hypothesisScores.value;
  const layer = layers && layerIn({ layers });
  return (
    <table class="table" aria-label="Scores">
      <thead>
        <tr>
          <td />
          {METRICS.map(({ label, better, title }) => (
            <th key={label} scope="col" title={`${title}: ${better} is better`}>
              {label} {better === "higher" ? "↑" : "↓"}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        <Row name="Result" scores={resultScores.value} />
        <Row
          name={layer === undefined ? "Hypothesis" : `Hypothesis ${layer + 1}`}
          scores={layers?.[layer ?? 0]}
        />
      </tbody>
    </table>
  );
}

/** The paper's Figure 3, for one picture. */
function Curve() {
  const [layers, fused] = [hypothesisScores.value, resultScores.value];
  const { value: metric, label } =
    METRICS.find(({ value }) => value === plotted.value) ?? METRICS[0];
  if (!layers || !fused) return null;
  const points = layers.map((scores, index) => [index + 1, scores[metric]]);
  return (
    <>
      <Choice
        label="Score to plot"
        value={metric}
        among={METRICS}
        onChange={(next) => (plotted.value = next)}
      />
      <PlotFigure
        title={`${label} of each hypothesis`}
        name={figureName(`${label} by hypothesis`)}
        legend={[
          { colour: "var(--muted)", label: "One hypothesis" },
          { colour: "var(--accent)", label: "Fused result" },
        ]}
        inputs={[layers, fused, metric]}
        plot={() => ({
          height: 156,
          marginTop: 8,
          marginRight: 8,
          x: { label: "Hypothesis", ticks: 5, tickFormat: "d" },
          y: { label, grid: true, ticks: 4, nice: true },
          marks: [
            Plot.line(points, { strokeWidth: 1 }),
            Plot.dot(points, { fill: "currentColor", r: 2 }),
            Plot.ruleY([fused[metric]], { stroke: "var(--accent)", strokeWidth: 2 }),
          ],
        })}
      />
    </>
  );
}

function LabelsFigure() {
  const labels = firstLabels.value;
  const image = useMemo(() => {
    if (!labels) return undefined;
    const step = Math.max(1, Math.max(labels.width, labels.height) / LABELS_SIDE);
    return paintRegions(sampled(labels, { x: 0, y: 0, ...labels }, step), stableColours(labels));
  }, [labels]);
  const title = (truth.value?.count ?? 1) > 1 ? "The first of the labels" : "The labels";
  return image ? <MapFigure title={title} name={figureName("labels")} image={image} /> : null;
}

/** The result and every hypothesis, scored against labels. */
export function Scores() {
  const [entry, source] = [current.value, labelSource.value];
  return (
    <>
      <p class="hint">
        {!source
          ? "Load this picture’s labels (PNG or Berkeley’s .seg, one file or several) to score the result and every hypothesis. The coffee sample comes with some."
          : typeof source === "string"
            ? "Against a model-labelled segmentation of this sample."
            : `Against ${counted(source.length, "label file")} of yours.`}
      </p>
      {source && <Table />}
      <Curve />
      <LabelsFigure />
      {Array.isArray(source) && <IgnoredLabel />}
      <div class="row even">
        <FileButton
          id="open-labels"
          icon={Tags}
          accept=".png,.seg"
          multiple
          disabled={!entry}
          onFiles={(files) => entry && openLabels(entry, files)}
        >
          Load labels
        </FileButton>
        {entry && Array.isArray(source) && (
          <Button onClick={() => transact(() => labelFiles.set([entry.key, undefined]))}>
            Remove labels
          </Button>
        )}
      </div>
    </>
  );
}
