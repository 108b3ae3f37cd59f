import { computed } from "@preact/signals";
import {
  type Colours,
  type MergeSide,
  type MergeTest as Test,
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
import { between, linked } from "../../state/linked";
import { walkOptions } from "../../state/options";
import { ofPicture } from "../../state/results";
import { layerIn } from "../../state/route";
import { Button } from "../../ui/Button";
import { MapFigure } from "../../ui/Figure";
import { whole } from "../../ui/format";
import { Play } from "../../ui/Play";
import { linearScale, Slider } from "../../ui/Slider";
import { Equation, M, Try } from "../parts";
import { live, printed, tex } from "../tex";
import { type Step, walk, walkSettings } from "../walk";

/** The early edges join lone pixels and the late ones join objects, so the slider slows down. */
const EASING = 2;
const PLACES = linearScale(0, 1, 0.005);
const FRAMES = 120;

const FIRST_PLACE = 0.45;

/** The edge that is being tested, counted from 1. */
const chosenEdge = linked<number | undefined>("edge", undefined, between(1, Infinity));

const edgeCount = ofPicture(async (session, control) => {
  return (await session.replay(0, 0, { ...walkOptions.value, ...control })).edgeCount;
});

const edgesAt = (place: number) => Math.round((edgeCount.value ?? 0) * (1 - (1 - place) ** EASING));
const edgesDone = computed(() =>
  Math.min(Math.floor(chosenEdge.value ?? edgesAt(FIRST_PLACE) + 1) - 1, edgeCount.value ?? 0),
);

/** The slider's place, from 0 to 1. */
const place = computed(() => {
  const count = edgeCount.value;
  return count ? 1 - (1 - edgesDone.value / count) ** (1 / EASING) : FIRST_PLACE;
});

function moveTo(next: number): void {
  chosenEdge.value = edgesAt(Math.min(1, next)) + 1;
}

const colours = ofPicture((session, control) =>
  session.colours({ ...walkOptions.value, ...control }),
);

const replay = ofPicture((session, control) => {
  const [volume, count] = [walk.value?.volume, edgeCount.value];
  if (!volume || count === undefined) return undefined;
  return session.replay(layerIn(volume), edgesDone.value, { ...walkOptions.value, ...control });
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
  if (now?.test) chosenEdge.value = now.test.edge + 2;
}

function Layers({ now }: { now: Replay }) {
  const { covers } = now;
  const distinct = useMemo(() => stableColours(now), [now]);
  const [first] = now.test?.sides ?? [];
  return (
    <>
      <Segments regions={now} colours={distinct} />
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
              rewind={() => moveTo(0)}
              advance={() => moveTo(place.value + 1 / FRAMES)}
            />
            <Slider
              label="Edge"
              value={place.value}
              text={edgeInWords.value}
              scale={PLACES}
              onChange={moveTo}
            />
            <Button icon={StepForward} label="Next edge" disabled={!now?.test} onClick={nextEdge} />
          </div>
          <LayerSlider volume={walk.value?.volume} />
        </div>
      </div>
    </>
  );
}

function limitOf({ internal, size }: MergeSide, kappa: number, side: number): string {
  const limit = printed(internal, 1) + Math.round(kappa) / size;
  return tex`T_${side} &= ${live(`internal${side}`, internal, 1)}
    + ${live("kappa", kappa)} \,/\, ${live(`size${side}`, size)} = ${live(`threshold${side}`, limit, 1)}`;
}

/** The two terms of an edge's weight. */
function weightOf({ weight, sides }: Test, { after, width }: Colours): string {
  const { colourWeight, contourWeight } = walkSettings.value;
  const [one, other] = sides.map(({ x, y }) => y * width + x);
  const distance = printed(Math.hypot(...after.map((channel) => channel[one] - channel[other])), 2);
  const changes = Math.max(0, Math.round((weight - colourWeight * distance) / contourWeight)) || 0;
  return tex`w &= ${colourWeight} \cdot ${live("distance", distance, 2)} + ${contourWeight} \cdot ${live("changes", changes)}
    = ${live("weight", colourWeight * distance + contourWeight * changes, 2)}`;
}

function MergeTest() {
  const { test, kappa = 0 } = replay.value ?? {};
  const { colourWeight, contourWeight } = walkSettings.value;
  const verdict = test?.merges
    ? "is within both, so they merge"
    : "is too heavy, so they stay apart";
  return (
    <Equation
      source="The merge test (Felzenszwalb and Huttenlocher)"
      formula={tex`\begin{aligned} &w = ${colourWeight}\,d + ${contourWeight}\,n, \quad T = \operatorname{Int}(C) + \frac{\kappa}{|C|} \\
        &\text{merge if } w \le T_1 \text{ and } w \le T_2 \end{aligned}`}
      where={[
        ["d", "the distance between the two pixels’ smoothed colours"],
        [
          "n",
          "how many of the four edges that run right and down from this pixel step onto or off a contour, which is an outline that a separate program has found (step 4). The paper’s authors chose the two factors",
        ],
        [tex`C,\ |C|`, "the segment at one end of the edge, and its number of pixels"],
        [tex`\operatorname{Int}(C)`, "the heaviest edge that C has merged across so far"],
        [tex`T_1,\ T_2`, "the limits T of the two segments"],
        [tex`\kappa`, "kappa, the setting for scale. A larger one gives larger segments"],
      ]}
      at={`Edge ${edgeInWords.value}`}
      numbers={
        test &&
        colours.value &&
        tex`\begin{aligned} ${limitOf(test.sides[0], kappa, 1)} \\ ${limitOf(test.sides[1], kappa, 2)} \\
          ${weightOf(test, colours.value)} \\ &\text{${verdict}} \end{aligned}`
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
        This is Felzenszwalb’s segmenter. Every pixel starts as a segment of its own. Here an{" "}
        <b>edge</b> is a link between two neighbouring pixels, and its weight <M>w</M> is high if
        they are unlikely to belong together. Edges are taken lightest first.
      </p>
      <p>
        Two segments merge if the edge between them is hardly heavier than those inside them. Small
        segments get a large allowance, so they merge easily.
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
