import { computed } from "@preact/signals";
import { type Embedding, paintScale } from "cmmh";
import { useMemo } from "preact/hooks";

import { LayerSlider } from "../../inspect/LayerSlider";
import { GroupingLayers } from "../../inspect/MapLayers";
import { PictureStage } from "../../pictures/PictureStage";
import { Raster } from "../../stage/layers";
import { indexIn } from "../../stage/view";
import { walkOptions } from "../../state/options";
import { opened } from "../../state/pictures";
import { ofPicture } from "../../state/results";
import { layerIn, map, mapAmong } from "../../state/route";
import { Choice } from "../../ui/Choice";
import { counted } from "../../ui/format";
import { Equation, Try } from "../parts";
import { ContourLayer, ProbeMarker } from "../Probe";
import { live, tex } from "../tex";
import { contourMap, pin, probed, type Step, walk } from "../walk";

const MAPS = [
  { value: "embedding", label: "Embedding" },
  { value: "contours", label: "Contours" },
  { value: "cells", label: "Cells" },
  { value: "hypothesis", label: "Hypotheses" },
];
/** The distance in the embedding at which the colour scale ends. */
const FAR = 6;

/** The cells, as near as the options allow: hardly anything has merged at this threshold. */
const cells = ofPicture(async (session, control) => {
  if (!walk.value || map.value !== "cells") return undefined;
  const options = { hypotheses: 1, threshold: 0.01, minSize: 1, linkage: "contour" } as const;
  return session.volume({ ...walkOptions.value, ...options, ...control });
});

const probedPoint = computed(() => {
  const [now, session] = [contourMap.value, opened.value?.session];
  return (
    now?.embedding &&
    session &&
    indexIn({ ...now.embedding, covers: now.covers }, session, probed.value)
  );
});

function pointAt({ points, dimensions }: Embedding, index: number): Float32Array {
  return points.subarray(index * dimensions, (index + 1) * dimensions);
}

function EmbeddingLayer() {
  const [now, index] = [contourMap.value, probedPoint.value];
  const image = useMemo(() => {
    const embedding = now?.embedding;
    if (!embedding || index === undefined) return undefined;
    const own = pointAt(embedding, index);
    const nearness = Float32Array.from(
      { length: embedding.width * embedding.height },
      (_, other) =>
        FAR - Math.hypot(...pointAt(embedding, other).map((value, axis) => value - own[axis])),
    );
    return paintScale(embedding, nearness, [0, FAR]);
  }, [now, index]);
  return image ? <Raster image={image} covers={now?.covers} /> : null;
}

function Scene() {
  const [volume, { value }] = [walk.value?.volume, mapAmong(MAPS)];
  const now = volume ? layerIn(volume) : 0;
  const shown = value === "cells" ? cells.value : value === "hypothesis" ? volume : undefined;
  const grouping = shown?.layers[value === "cells" ? 0 : now];
  const captions = {
    embedding: { title: "Likeness to the marked pixel", legend: { low: "far", high: "near" } },
    contours: { title: "Contour strength", legend: { low: "0", high: "1" } },
    cells: { title: "Cells", note: grouping && counted(grouping.count, "cell") },
    hypothesis: {
      title: `Hypothesis ${now + 1}`,
      note: grouping && counted(grouping.count, "segment"),
    },
  };
  return (
    <>
      <PictureStage {...captions[value as keyof typeof captions]} onPick={pin}>
        {value === "embedding" && <EmbeddingLayer />}
        {value === "contours" && <ContourLayer />}
        {shown && grouping && <GroupingLayers volume={shown} grouping={grouping} look="labels" />}
        <ProbeMarker />
      </PictureStage>
      <div class="dock">
        <div class="row">
          <Choice label="Map" value={value} among={MAPS} onChange={(next) => (map.value = next)} />
          {value === "hypothesis" && <LayerSlider volume={volume} playable />}
        </div>
      </div>
    </>
  );
}

function Worked() {
  const [embedding, index] = [contourMap.value?.embedding, probedPoint.value];
  const point = embedding && index !== undefined ? [...pointAt(embedding, index)] : undefined;
  const some = (from: number) =>
    point
      ?.slice(from, from + 4)
      .map((value, axis) => live(`axis${from + axis}`, value, 1))
      .join(",\\ ");
  return (
    <Equation
      source="The distance in the embedding"
      formula={tex`\mathrm{distance}(p, q) = \sqrt{\textstyle\sum_{k=1}^{16} (z_{p,k} - z_{q,k})^2}`}
      where={[
        ["z_p", "the 16 numbers that the network gives pixel p; k counts them"],
        [tex`\mathrm{distance}`, "small if p and q seem to lie on one object"],
      ]}
      at="The marked pixel"
      numbers={
        point &&
        tex`\begin{aligned} z_p = (&${some(0)}, \\ &${some(4)}, \\ &${some(8)}, \\ &${some(12)}) \end{aligned}`
      }
    />
  );
}

function Lesson() {
  return (
    <>
      <p>
        Colour alone cannot tell that a striped shirt is one thing. So the Work view asks a small{" "}
        <b>neural network</b>: a function whose many constants were fitted to examples. It learned
        from 1,490 photographs that a far larger network had segmented. It gives the contours of
        step 4, and an <b>embedding</b>: 16 numbers for each place, which are alike all over one
        object.
      </p>
      <Worked />
      <p>
        The contours cut the picture into <b>cells</b>: small areas with no contour inside. The{" "}
        <b>kernel</b>, which is the segmenter that makes the hypotheses, is no longer
        Felzenszwalb’s. It merges cells across the weakest border, again and again. A border is weak
        if it has little contour, and its two sides are alike in colour and embedding. Stopping at
        30 rising <b>thresholds</b> for how strong a border may be gives the 30 hypotheses.
      </p>
      <p>Almost all of this page’s gain over the paper comes from these better hypotheses.</p>
      <Try>
        Point at one object after another, and see how much of it lights up. Then compare the cells
        with the hypotheses.
      </Try>
    </>
  );
}

export const network: Step = { title: "Let a network look", block: "Learn", Scene, Lesson };
