import { ArrowRight } from "lucide-preact";
import { useMemo } from "preact/hooks";

import { GroupingLayers } from "../../inspect/MapLayers";
import { combinedMap, hypothesisMap, resultMap, winnerMap } from "../../inspect/maps";
import { Miniature, shrunk } from "../../inspect/miniatures";
import { PictureStage } from "../../pictures/PictureStage";
import { Wipe } from "../../stage/Wipe";
import { opened } from "../../state/pictures";
import type { Analysis } from "../../state/results";
import { goToStep } from "../../state/steps";
import { Canvas } from "../../ui/Canvas";
import { counted } from "../../ui/format";
import { StepLink, Try } from "../parts";
import { type Step, walk } from "../walk";

/** The paper's Figure 1, on the open picture. */
function Stages({ run, photo }: { run: Analysis; photo: ImageData }) {
  const small = useMemo(() => shrunk(run.volume), [run.volume]);
  const { length } = run.volume.layers;
  const miniature = (map: Parameters<typeof Miniature>[0]["map"], key?: number) => (
    <Miniature key={key} volume={run.volume} small={small} map={map} look="labels" />
  );
  const layers = [length - 1, length >> 1, 0];
  const stages = [
    ["Prepare", 1, <Canvas image={photo} aria-hidden="true" />],
    ["Hypothesise", 2, layers.map((layer) => miniature(hypothesisMap(run, layer), layer))],
    ["Cost", 4, layers.map((layer) => miniature(combinedMap(run, layer), layer))],
    ["Fuse", 7, miniature(winnerMap(run))],
    ["Finish", 8, miniature(resultMap(run))],
  ] as const;
  return (
    <nav class="stages" aria-label="The stages of the method">
      {stages.map(([name, step, picture], index) => [
        index > 0 && <ArrowRight key={`to ${name}`} aria-hidden="true" />,
        <button
          key={name}
          type="button"
          title={`Go to step ${step}`}
          onClick={() => goToStep(step)}
        >
          <span class="stack-of-maps">{picture}</span>
          {name}
        </button>,
      ])}
    </nav>
  );
}

function Scene() {
  const [run, photo] = [walk.value, opened.value?.photo];
  const layersOf = (grouping: Analysis["merging"]["merged"]) =>
    run && <GroupingLayers volume={run.volume} grouping={grouping} look="labels" />;
  const finest = run?.volume.layers[0];
  return (
    <>
      <PictureStage
        title="One fine segmentation, and 30 fused"
        note={finest && `${counted(finest.count, "segment")}, and ${run.merging.merged.count}`}
      >
        {finest && (
          <Wipe sides={["One", "Fused"]} left={layersOf(finest)}>
            {layersOf(run.merging.merged)}
          </Wipe>
        )}
      </PictureStage>
      <div class="dock overview">{run && photo && <Stages run={run} photo={photo} />}</div>
    </>
  );
}

function Lesson() {
  return (
    <>
      <p>
        To <b>segment</b> a picture is to divide it into connected areas, called <b>segments</b>,
        that each show one thing. Every segmenter has a setting for how fine they are, and no one
        value suits a whole picture: the value that finds a spoon shatters the table.
      </p>
      <p>
        Bosch and others (2017) therefore try 30 values, and let each pixel keep the best segment
        that it was ever in. Their method has five stages:
      </p>
      <ol class="outline">
        <li>
          <StepLink to={1}>Prepare</StepLink> the colours, so that texture does not distract.
        </li>
        <li>
          <StepLink to={2}>Hypothesise</StepLink>: segment 30 times. Each result is a{" "}
          <b>hypothesis</b>.
        </li>
        <li>
          <StepLink to={4}>Cost</StepLink> every segment: a good one gets a low number.
        </li>
        <li>
          <StepLink to={7}>Fuse</StepLink>: each pixel picks a cheap hypothesis, near to what its
          neighbours pick.
        </li>
        <li>
          <StepLink to={8}>Finish</StepLink> by joining the pieces.
        </li>
      </ol>
      <p>
        The last three steps show what this page’s Work tab does: it adds{" "}
        <StepLink to={9}>a neural network</StepLink>, <StepLink to={10}>a learned cost</StepLink>{" "}
        and <StepLink to={11}>your clicks</StepLink>.
      </p>
      <Try>
        Drag the divider, then choose another picture or open your own. Every map and every{" "}
        <span data-live>coloured number</span> in the walk is worked out from the open picture.
      </Try>
    </>
  );
}

export const overview: Step = { title: "Many guesses, one answer", block: "", Scene, Lesson };
