import { computed, signal } from "@preact/signals";
import {
  type MergeSide,
  paintRegions,
  regionsOf,
  type Replay,
  stableColours,
  type Volume,
} from "cmmh";
import { StepForward } from "lucide-preact";
import { useMemo } from "preact/hooks";

import { LayerSlider, parameterOf } from "../../inspect/LayerSlider";
import { coloursOf } from "../../inspect/miniatures";
import { figureName, PictureStage } from "../../pictures/PictureStage";
import { Highlight, Marker, Segments } from "../../stage/layers";
import { walkOptions } from "../../state/options";
import { ofPicture } from "../../state/results";
import { layerIn } from "../../state/route";
import { Button } from "../../ui/Button";
import { MapFigure } from "../../ui/Figure";
import { whole } from "../../ui/format";
import { Play } from "../../ui/Play";
import { linearScale, Slider } from "../../ui/Slider";
import { Equation, M, Try } from "../parts";
import { live, tex } from "../tex";
import { type Step, walk } from "../walk";

/** The early edges join lone pixels and the late ones join objects, so the slider slows down. */
const EASING = 2;
const PLACES = linearScale(0, 1, 0.005);
const FRAMES = 120;

/** The slider's place, from 0 to 1. */
const place = signal(0.45);

const edgeCount = ofPicture(async (session, control) => {
  return (await session.replay(0, 0, { ...walkOptions.value, ...control })).edgeCount;
});

const replay = ofPicture((session, control) => {
  const [volume, count] = [walk.value?.volume, edgeCount.value];
  if (!volume || count === undefined) return undefined;
  const edges = Math.round(count * (1 - (1 - place.value) ** EASING));
  return session.replay(layerIn(volume), edges, { ...walkOptions.value, ...control });
});

const edgeInWords = computed(() => {
  const now = replay.value;
  if (!now) return "";
  return now.test
    ? `${whole(now.test.edge + 1)} of ${whole(now.edgeCount)}`
    : `all ${whole(now.edgeCount)}`;
});

function nextEdge() {
  const now = replay.value;
  if (now?.test) place.value = 1 - (1 - (now.test.edge + 1) / now.edgeCount) ** (1 / EASING);
}

function Layers({ now }: { now: Replay }) {
  const { covers } = now;
  const colours = useMemo(() => stableColours(now), [now]);
  const [first] = now.test?.sides ?? [];
  return (
    <>
      <Segments regions={now} colours={colours} />
      {now.test?.sides.map(({ label }, side) => (
        <Highlight key={side} regions={now} label={label} />
      ))}
      {first && (
        <Marker
          at={[
            covers.x + ((first.x + 0.5) * covers.width) / now.width,
            covers.y + ((first.y + 0.5) * covers.height) / now.height,
          ]}
        />
      )}
    </>
  );
}

function Scene() {
  const now = replay.value;
  return (
    <>
      <PictureStage
        title="One Felzenszwalb run"
        note={now && (now.test ? "the ring marks the edge being tested" : "finished")}
      >
        {now && <Layers now={now} />}
      </PictureStage>
      <div class="dock">
        <div class="row">
          <div class="row layer-slider">
            <Play
              every={70}
              isAtEnd={place.value >= 1}
              rewind={() => (place.value = 0)}
              advance={() => (place.value = Math.min(1, place.value + 1 / FRAMES))}
            />
            <Slider
              label="Edge"
              value={place.value}
              text={edgeInWords.value}
              scale={PLACES}
              onChange={(next) => (place.value = next)}
            />
            <Button icon={StepForward} label="Next edge" disabled={!now?.test} onClick={nextEdge} />
          </div>
          <LayerSlider volume={walk.value?.volume} />
        </div>
      </div>
    </>
  );
}

function limitOf({ internal, size, threshold }: MergeSide, kappa: number, side: number): string {
  return tex`T_${side} &= ${live(`internal${side}`, internal, 1)}
    + ${live("kappa", kappa)} \,/\, ${live(`size${side}`, size)} = ${live(`threshold${side}`, threshold, 1)}`;
}

function MergeTest() {
  const { test, kappa = 0 } = replay.value ?? {};
  const verdict = test?.merges
    ? tex`\le \text{both, so they merge}`
    : tex`> \min(T_1, T_2) \text{, so they stay apart}`;
  return (
    <Equation
      source="The merge test (Felzenszwalb and Huttenlocher)"
      formula={tex`w \le \min(T_1, T_2), \quad T = \operatorname{Int}(C) + \frac{\kappa}{|C|}`}
      at={`Edge ${edgeInWords.value}`}
      numbers={
        test &&
        tex`\begin{aligned} ${limitOf(test.sides[0], kappa, 1)} \\ ${limitOf(test.sides[1], kappa, 2)} \\
          w &= ${live("weight", test.weight, 1)} ${verdict} \end{aligned}`
      }
    />
  );
}

function Extreme({ volume, layer, verdict }: { volume: Volume; layer: number; verdict: string }) {
  const grouping = volume.layers[layer];
  const image = useMemo(
    () => paintRegions(regionsOf(volume, grouping), coloursOf(volume, grouping, "mean")),
    [grouping],
  );
  return (
    <MapFigure
      title={`${verdict}, ${parameterOf(grouping)}`}
      name={figureName(`hypothesis ${layer + 1}`)}
      image={image}
    />
  );
}

function Lesson() {
  const volume = walk.value?.volume;
  return (
    <>
      <p>
        Every pixel starts as a region of its own. An edge joins each pair of neighbours, and its
        weight <M>w</M> says how much they differ. Edges are taken lightest first.
      </p>
      <p>
        Two regions merge if the edge between them is hardly heavier than the heaviest inside each,{" "}
        <M>{tex`\operatorname{Int}(C)`}</M>. The allowance is <M>\kappa</M> over the region’s size,
        so small regions merge easily and <M>\kappa</M> sets the scale.
      </p>
      <MergeTest />
      <Try>
        Play to the end, then change <M>\kappa</M> with the hypothesis slider. A small one shatters
        large objects, and a large one swallows small ones. No single value suits the whole picture.
      </Try>
      {volume && (
        <div class="side-by-side">
          <Extreme volume={volume} layer={0} verdict="Fine" />
          <Extreme volume={volume} layer={volume.layers.length - 1} verdict="Coarse" />
        </div>
      )}
    </>
  );
}

export const oneRun: Step = { title: "Segment it once", block: "Hypothesise", Scene, Lesson };
