import * as Plot from "@observablehq/plot";
import { computed } from "@preact/signals";
import type { Volume } from "cmmh";
import { useMemo } from "preact/hooks";

import { LayerSlider } from "../../inspect/LayerSlider";
import { GroupingLayers } from "../../inspect/MapLayers";
import { coloursOf, Miniature, shrunk } from "../../inspect/miniatures";
import { LookChoice } from "../../pictures/Painted";
import { figureName, PictureStage } from "../../pictures/PictureStage";
import { pixelIn } from "../../stage/view";
import { opened } from "../../state/pictures";
import { layer, layerIn, type Look, look } from "../../state/route";
import { counted } from "../../ui/format";
import { PlotFigure } from "../../ui/Plot";
import { plotMargins } from "../../ui/SvgFigure";
import { Equation, M, Try } from "../parts";
import { ProbeMarker } from "../Probe";
import { live, tex } from "../tex";
import { hypothesisAxis, pin, probed, type Step, walk, walkSettings } from "../walk";

const shownLook = computed(() => look.value ?? "labels");

const probedRow = computed(() => {
  const [volume, session] = [walk.value?.volume, opened.value?.session];
  return volume && session ? pixelIn(volume, session, probed.value)[1] : 0;
});

/** It repeats the slider for the pointer, so the keyboard and screen readers pass it by. */
function Filmstrip({ volume }: { volume: Volume }) {
  const small = useMemo(() => shrunk(volume), [volume]);
  const now = layerIn(volume);
  return (
    <div class="filmstrip" aria-hidden="true">
      {volume.layers.map((grouping, index) => (
        <div
          key={index}
          class={index === now ? "present" : undefined}
          title={`Hypothesis ${index + 1}`}
          onClick={() => (layer.value = index)}
        >
          <Miniature
            volume={volume}
            small={small}
            map={{ value: "", label: "", grouping }}
            look={shownLook.value}
          />
        </div>
      ))}
    </div>
  );
}

/** One row of the picture in every hypothesis, with the finest at the bottom. */
function cutThrough(volume: Volume, row: number, drawnAs: Look): string {
  const { width, layers } = volume;
  const atoms = volume.atoms.subarray(row * width, (row + 1) * width);
  // Several lines for each layer, so that enlarging the picture does not blur the layers together.
  const lines = 6;
  const image = new ImageData(width, layers.length * lines);
  const pixels = new Uint32Array(image.data.buffer);
  layers.toReversed().forEach((grouping, index) => {
    const colours = new Uint32Array(coloursOf(volume, grouping, drawnAs).slice().buffer);
    const line = atoms.map((atom) => colours[grouping.segments[atom]]);
    for (let copy = 0; copy < lines; copy++) pixels.set(line, (index * lines + copy) * width);
  });
  const canvas = Object.assign(document.createElement("canvas"), { width, height: image.height });
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return canvas.toDataURL();
}

const CUT = { height: 200, marginTop: 6, marginRight: 2 };

function Cut({ volume }: { volume: Volume }) {
  const [row, now, count] = [probedRow.value, layerIn(volume), volume.layers.length];
  const src = useMemo(
    () => cutThrough(volume, row, shownLook.value),
    [volume, row, shownLook.value],
  );
  return (
    <PlotFigure
      title="A cut through the volume, along the marked row"
      name={figureName("cut through the volume")}
      inputs={[src, now]}
      plot={(width) => ({
        ...CUT,
        x: { label: "Pixels from the left", domain: [0, volume.width], ticks: 5 },
        y: { ...hypothesisAxis(count), domain: [0.5, count + 0.5] },
        marks: [
          Plot.image([0], {
            src: () => src,
            frameAnchor: "middle",
            width: width - plotMargins().left - CUT.marginRight,
            height: CUT.height - CUT.marginTop - plotMargins().bottom,
            preserveAspectRatio: "none",
          }),
          Plot.ruleY([now + 1], { stroke: "#000", strokeOpacity: 0.65, strokeWidth: 4 }),
          Plot.ruleY([now + 1], { stroke: "#fff", strokeWidth: 2 }),
        ],
      })}
    />
  );
}

function Scene() {
  const volume = walk.value?.volume;
  const now = volume ? layerIn(volume) : layer.value;
  return (
    <>
      <PictureStage
        title={`Hypothesis ${now + 1}`}
        note={volume && counted(volume.layers[now].count, "segment")}
        onPick={pin}
      >
        {volume && (
          <GroupingLayers volume={volume} grouping={volume.layers[now]} look={shownLook.value} />
        )}
        <ProbeMarker row />
      </PictureStage>
      <div class="dock">
        <div class="row">
          <LayerSlider volume={volume} playable />
          <LookChoice value={shownLook.value} />
        </div>
        {volume && <Filmstrip volume={volume} />}
      </div>
    </>
  );
}

function Schedule() {
  const volume = walk.value?.volume;
  const { k, spread, hypotheses } = walkSettings.value;
  const now = volume ? layerIn(volume) : 0;
  const { parameter = 0, count = 0 } = volume?.layers[now] ?? {};
  return (
    <Equation
      source="The hypotheses (the paper’s section 2.1)"
      formula={tex`\kappa_i = \kappa_1 \cdot r^{\,(i-1)/(K-1)}`}
      where={[
        [tex`i,\ K`, `a hypothesis’s number, and how many there are: ${hypotheses}`],
        [tex`\kappa_i`, "the κ of hypothesis i"],
        ["r", "how many times as large the last κ is as the first"],
      ]}
      at={`Hypothesis ${now + 1}`}
      numbers={
        volume &&
        tex`\begin{aligned} \kappa_{${now + 1}} &= ${live("first", k)} \cdot ${live("spread", spread, 3)}^{\,${now}/${hypotheses - 1}}
          = ${live("kappa", parameter)} \\ &\text{gives } ${live("segments", count)} \text{ segments} \end{aligned}`
      }
    />
  );
}

function Lesson() {
  const volume = walk.value?.volume;
  return (
    <>
      <p>
        Rather than choose <M>\kappa</M>, try them all. Each run gives a hypothesis. Stacked from
        fine to coarse, they are the <b>layers</b> of a <b>volume</b>. Every pixel now lies in 30
        segments, one in each layer. The rest of the method decides which of them it keeps.
      </p>
      <Schedule />
      {volume && <Cut volume={volume} />}
      <Try>
        In the cut, each colour is a segment and each line a hypothesis. Press play, then point at
        the picture to move the cut. A real object stands in the cut as a tall column, the same for
        many hypotheses. An accident of one <M>\kappa</M> is a thin sliver.
      </Try>
    </>
  );
}

export const volume: Step = { title: "Segment it 30 times", block: "Hypothesise", Scene, Lesson };
