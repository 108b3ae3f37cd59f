import "./inspect.css";

import { computed } from "@preact/signals";
import { useMemo } from "preact/hooks";

import { Detail, Options } from "../options/Options";
import { About } from "../pictures/About";
import { LiveBar } from "../pictures/LiveBar";
import { LookChoice, Painted } from "../pictures/Painted";
import { PictureStage } from "../pictures/PictureStage";
import { Strip } from "../pictures/Strip";
import { Scores } from "../scores/Scores";
import { Readout } from "../stage/layers";
import { indexIn } from "../stage/view";
import { live } from "../state/live";
import { options, settingsOf } from "../state/options";
import { opened, pointer } from "../state/pictures";
import { analyse, ofPicture, result } from "../state/results";
import { layerIn, look, map, mapAmong } from "../state/route";
import { counted } from "../ui/format";
import { LayerSlider } from "./LayerSlider";
import { FaintBorders, MapLayers, SegmentAt } from "./MapLayers";
import { combinedMap, hypothesisMap, penaltyMap, resultMap, winnerMap } from "./maps";
import { MapPicker, Miniature, shrunk } from "./miniatures";

const EXPLANATIONS: Record<string, string> = {
  hypothesis:
    "One segmentation at one scale. Each object is usually right in some hypothesis, but no hypothesis is right everywhere.",
  edge: "How far each segment’s border strays from the picture’s contours.",
  stability:
    "How sharply the mean colour of each pixel’s segment changes between this hypothesis and its two neighbours.",
  learned:
    "How unlike each pixel’s segment is to the one that a person would put it in, as judged by a model.",
  combined:
    "What each pixel would pay to take its segment from this hypothesis: the weighted costs, plus the pull of Detail.",
  winner:
    "The hypothesis from which each pixel takes its segment: the cheapest, once it has allowed for its neighbours’ choices.",
  result: "The winning segments, with the pieces of each object joined, and then merged.",
};

const analysis = ofPicture((session, control) => analyse(session, options.value, control));

const maps = computed(() => {
  const now = analysis.value;
  if (!now) return undefined;
  const layer = layerIn(now.volume);
  // One hypothesis is never costed or chosen, and without contours an edge cost says nothing.
  if (now.volume.layers.length === 1) return [hypothesisMap(now, layer), resultMap(now)];
  const hasContours = settingsOf(now.options).contours !== "none";
  return [
    hypothesisMap(now, layer),
    ...now.costs.terms
      .filter(({ name }) => hasContours || name !== "edge")
      .map((term) => penaltyMap(term, layer)),
    combinedMap(now, layer),
    winnerMap(now),
    resultMap(now),
  ];
});

const shown = computed(() => maps.value && mapAmong(maps.value));
const shownLook = computed(() => look.value ?? "labels");
const isOfLayer = computed(() => !["winner", "result"].includes(shown.value?.value ?? ""));

const hoveredAtom = computed(() => {
  const [volume, session, point] = [analysis.value?.volume, opened.value?.session, pointer.value];
  return volume && session && point && volume.atoms[indexIn(volume, session, point)];
});

function Hover() {
  const [now, atom] = [analysis.value, hoveredAtom.value];
  if (!now || atom === undefined || shown.value?.value === "result") return null;
  const layer = isOfLayer.value ? layerIn(now.volume) : now.fusion.chosen[atom];
  return <SegmentAt volume={now.volume} grouping={now.volume.layers[layer]} atom={atom} />;
}

function Note() {
  const seen = shown.value;
  if (!seen) return null;
  if (seen.value === "result")
    return <>{result.value && counted(result.value.regions.count, "segment")}</>;
  return "grouping" in seen ? <>{counted(seen.grouping.count, "segment")}</> : null;
}

/** The map's value under the pointer, or where a finger last tapped. */
function Value() {
  const [seen, atom, point] = [shown.value, hoveredAtom.value, pointer.value];
  if (!seen || !("values" in seen) || atom === undefined || !point) return null;
  const value = seen.values[atom];
  const text = seen.value === "winner" ? `hypothesis ${value + 1}` : value.toFixed(3);
  return <Readout at={point}>{text}</Readout>;
}

function Layers() {
  const [volume, seen] = [analysis.value?.volume, shown.value];
  if (!volume || !seen) return null;
  // Only the result is worth its full size.
  if (seen.value === "result")
    return result.value ? <Painted {...result.value} look={shownLook.value} /> : null;
  return (
    <>
      <MapLayers volume={volume} map={seen} look={shownLook.value} />
      {"values" in seen && isOfLayer.value && (
        <FaintBorders volume={volume} grouping={volume.layers[layerIn(volume)]} />
      )}
    </>
  );
}

function Scene() {
  const [volume, seen] = [analysis.value?.volume, shown.value];
  const small = useMemo(() => volume && shrunk(volume), [volume]);
  const number = volume ? layerIn(volume) + 1 : "";
  const title =
    !seen || seen.value === "hypothesis"
      ? `Hypothesis ${number}`
      : isOfLayer.value
        ? `${seen.label} of hypothesis ${number}`
        : seen.label;
  return (
    <section class="scene" aria-label="Picture">
      {live.value && <LiveBar />}
      <PictureStage
        title={title}
        note={<Note />}
        legend={seen && "legend" in seen ? seen.legend : undefined}
        onPick={(point) => (pointer.value = point)}
      >
        <Layers />
        <Hover />
        <Value />
      </PictureStage>
      <div class="dock">
        <MapPicker
          value={seen?.value ?? ""}
          among={(maps.value ?? []).map((one) => ({
            ...one,
            miniature: volume && small && (
              <Miniature volume={volume} small={small} map={one} look={shownLook.value} />
            ),
          }))}
          onChange={(value) => (map.value = value)}
        />
        <div class="row">
          <LayerSlider volume={volume} playable />
          <LookChoice value={shownLook.value} />
        </div>
      </div>
    </section>
  );
}

function Explanation() {
  const seen = shown.value;
  const terms = analysis.value?.costs.terms ?? [];
  const isUnused = terms
    .find(({ name }) => name === seen?.value)
    ?.weights.every((weight) => weight === 0);
  return (
    <section class="group explanation">
      <h2>{seen?.label ?? "Hypothesis"}</h2>
      <p>
        {EXPLANATIONS[seen?.value ?? "hypothesis"]}{" "}
        {isUnused && (
          <span class="hint">These options give it no weight; the preset paper does.</span>
        )}
      </p>
    </section>
  );
}

/** Every hypothesis, its costs, and which one won where, under the user's own options. */
export function InspectView() {
  return (
    <main class="view">
      <Strip />
      <Scene />
      <div class="panel">
        <About />
        <Explanation />
        <section class="group">
          <Detail />
        </section>
        <Options />
        {!live.value && (
          <section class="group">
            <h2>Scores</h2>
            <Scores />
          </section>
        )}
      </div>
    </main>
  );
}
