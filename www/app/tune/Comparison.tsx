// One example: its labels, the baseline's segmentation and the best one so far.

import { computed } from "@preact/signals";
import { type ErrorMaps, type Options, paintOutlines, type Regions, type Rgb } from "cmmh";

import { between, linked, oneOf } from "../state/linked";
import { resource } from "../state/resource";
import { Canvas } from "../ui/Canvas";
import { Choice } from "../ui/Choice";
import { MapFigure } from "../ui/Figure";
import { counted } from "../ui/format";
import { Legend } from "../ui/Legend";
import type { Shown } from "./examples";
import { OBJECTIVES } from "./objectives";
import { type Search, search, searchPictures } from "./search";

const ON_LIGHT: Rgb = [20, 22, 28];
const ON_DARK: Rgb = [255, 235, 80];
const MATCHED: Rgb = [255, 255, 255];
const OVER: Rgb = [255, 150, 40];
const UNDER: Rgb = [70, 190, 255];

const ERROR_KEY = [
  { colour: `rgb(${OVER.join()})`, label: "Extra border" },
  { colour: `rgb(${UNDER.join()})`, label: "Missed border" },
];

const look = linked("show", "outlines", oneOf(["outlines", "errors"]));
/** The place of the example that the user has chosen, from 1. */
const chosenPlace = linked("example", 0, between(1, Infinity));

/** Unless the user has chosen, a held-back picture: it shows whether the tuning carries over. */
const shown = computed(() => {
  const pictures = searchPictures.value;
  const chosen = pictures?.[chosenPlace.value - 1];
  return chosen ?? pictures?.[Math.max(0, search.value!.heldBack.indexOf(true))];
});

const labelled = resource(async (control) => {
  const example = shown.value?.example;
  if (!example) return;
  const [picture, labels] = await Promise.all([example.picture(), example.truth.human(0, control)]);
  return { picture, labels };
});

/** Passed as text, the options ask for a new segmentation only when they have changed. */
function segmented(optionsOf: (search: Search) => Options | undefined) {
  const text = computed(() => search.value && JSON.stringify(optionsOf(search.value)));
  return resource(async ({ signal }) => {
    const [example, options] = [shown.value?.example, text.value];
    if (!example || !options) return;
    const labels = await example.segment({ ...(JSON.parse(options) as Options), signal });
    const [picture, scores, maps] = await Promise.all([
      example.picture(),
      example.truth.score(labels, { signal }),
      example.truth.errorMaps(labels, { signal }),
    ]);
    return { labels, scores, outlines: outlined(picture, labels), errors: marked(picture, maps) };
  });
}

const baseline = segmented(({ start }) => start);
const best = segmented(({ history }) => history.at(-1)?.best);
const labelledImage = computed(
  () => labelled.value && outlined(labelled.value.picture, labelled.value.labels),
);

function copyOf({ data, width }: ImageData): ImageData {
  return new ImageData(data.slice(), width);
}

function outlined(picture: ImageData, labels: Regions): ImageData {
  let green = 0;
  for (let i = 1; i < picture.data.length; i += 4) green += picture.data[i];
  const isLight = green / labels.labels.length > 140;
  return paintOutlines(labels, isLight ? ON_LIGHT : ON_DARK, copyOf(picture));
}

/** Zickler's Figure 1 in one picture: each border takes the colour of its error. */
function marked(picture: ImageData, { edges, over, under }: ErrorMaps): ImageData {
  const image = copyOf(picture);
  const mix = (from: number, to: number, share: number) => from + ((to - from) * share) / 255;
  for (let pixel = 0; pixel < edges.length; pixel++) {
    for (let c = 0; c < 3; c++) {
      const ground = mix(image.data[4 * pixel + c] / 4, UNDER[c]!, under[pixel]);
      image.data[4 * pixel + c] = edges[pixel] ? mix(MATCHED[c]!, OVER[c]!, over[pixel]) : ground;
    }
  }
  return image;
}

export function Comparison({
  search: { heldBack, plan },
  pictures,
}: {
  search: Search;
  pictures: readonly Shown[];
}) {
  const { label, of } = OBJECTIVES[plan.objective];
  const figure = (title: string, name: string, result: typeof best.value) => (
    <div class="tune-figure" data-figure={name}>
      {result && <MapFigure title={title} name={`tuning-${name}`} image={result[look.value]} />}
      <p class="hint">
        {result &&
          `${counted(result.labels.count, "segment")} · ${label} ${of(result.scores).toFixed(3)}`}
      </p>
    </div>
  );
  return (
    <>
      <div class="toolbar row apart">
        <div class="tune-strip" role="group" aria-label="Example to show">
          {pictures.map((picture, index) => (
            <button
              key={index}
              type="button"
              title={picture.name}
              aria-pressed={picture === shown.value}
              onClick={() => (chosenPlace.value = index + 1)}
            >
              <Canvas image={picture.thumbnail} />
              <span class="unseen">{picture.name}</span>
              {heldBack[index] && <span class="tune-badge">held back</span>}
            </button>
          ))}
        </div>
        <Choice
          label="Show"
          value={look.value}
          among={[
            { value: "outlines", label: "Outlines" },
            { value: "errors", label: "Errors" },
          ]}
          onChange={(value) => (look.value = value)}
        />
      </div>
      <div class="tune-figures">
        <div class="tune-figure" data-figure="labels">
          {labelledImage.value && (
            <MapFigure title="Labels" name="tuning-labels" image={labelledImage.value} />
          )}
          <p class="hint">{labelled.value && counted(labelled.value.labels.count, "region")}</p>
        </div>
        {figure("Baseline", "baseline", baseline.value)}
        {figure("Best so far", "best", best.value)}
        {look.value === "errors" && <Legend of={ERROR_KEY} />}
      </div>
    </>
  );
}
