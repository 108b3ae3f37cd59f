// The selection's cut-out: how it is finished, and its preview on the stage.

import { computed } from "@preact/signals";
import type { CutoutOptions, CutoutView } from "cmmh";
import { useEffect, useState } from "preact/hooks";

import { Raster } from "../stage/layers";
import { placeOf, useRestedView, useView, visibleBox } from "../stage/view";
import { between, linked, yesOrNo } from "../state/linked";
import { current, opened } from "../state/pictures";
import { look } from "../state/workspace";
import { Check, Choice } from "../ui/Choice";
import { channelsOf } from "../ui/format";
import { OnPicture } from "./shapes";
import { hasSelection, tool } from "./tools";

const MOST_PADDING = 5000;
const GROUNDS = [
  { value: "clear", label: "Clear" },
  { value: "ffffff", label: "White" },
  { value: "000000", label: "Black" },
];
const FIRST_COLOUR = "14285a";

export const isPreviewChosen = linked("cutout", false, yesOrNo);
export const crop = linked("crop", false, yesOrNo);
const ground = linked("ground", "clear", (text) => text.match(/^[0-9a-f]{6}$/)?.[0]);
const padding = linked("padding", 0, between(0, MOST_PADDING));
const isHard = linked("hard", false, yesOrNo);

/** The Refine brush changes nothing but the cut-out, so it always shows that. */
export const isPreviewing = computed(() => isPreviewChosen.value || tool.value === "refine");
export const showsCutout = computed(() => isPreviewing.value && hasSelection.value);

export const cutoutOptions = computed<CutoutOptions>(() => ({
  edge: isHard.value ? "hard" : "matte",
  crop: crop.value,
  padding: Math.round(padding.value),
  background: ground.value === "clear" ? undefined : channelsOf(`#${ground.value}`),
}));

/** The choices that would surprise someone who saves a cut-out without its preview. */
export const finishInWords = computed(() => {
  const named = GROUNDS.find(({ value }) => value === ground.value)?.label ?? "a colour";
  const words = [
    ground.value !== "clear" && `on ${named.toLowerCase()}`,
    padding.value > 0 && "padded",
    isHard.value && "hard edge",
  ];
  return words.filter(Boolean).join(", ");
});

/** The cut-out over its ground, as sharp as the screen. The last one stays until the next is ready. */
export function Cutout() {
  const [view, rested] = [useView(), useRestedView()];
  const [picture, session] = [current.value?.inWork, opened.value?.session];
  const { edge, padding: margin = 0 } = cutoutOptions.value;
  const [shown, setShown] = useState<CutoutView>();

  useEffect(() => {
    if (!picture || !session) return;
    const asking = new AbortController();
    const box = visibleBox(rested, session);
    const maxSide = Math.ceil(Math.max(box.width, box.height) * rested.scale * rested.ratio);
    void look(async (work) => {
      if (work.picture(picture.id).selection.area === 0) return;
      setShown(
        await work.viewCutout(picture.id, session, { edge, box, maxSide, signal: asking.signal }),
      );
    }, asking);
    return () => asking.abort();
  }, [picture?.selection, picture?.doubt, session, edge, rested]);

  if (!shown || !session) return null;
  const { x, y, width, height } = crop.value ? shown.bounds : { x: 0, y: 0, ...view.picture };
  const frame = {
    x: x - margin,
    y: y - margin,
    width: width + 2 * margin,
    height: height + 2 * margin,
  };
  const place = placeOf(view, session, frame);
  const style = {
    translate: `${place.x}px ${place.y}px`,
    width: `${place.width}px`,
    height: `${place.height}px`,
    background: ground.value === "clear" ? undefined : `#${ground.value}`,
  };
  // What has been cut away must show a little, to be brushed back.
  const classes = tool.value === "refine" ? "cutout-ground see-through" : "cutout-ground";
  return (
    <>
      <OnPicture>
        <rect class="cropped" width={session.width} height={session.height} />
      </OnPicture>
      <div class={`${classes} chequered`} style={style} />
      <Raster image={shown.image} place={placeOf(view, session, shown.box)} />
    </>
  );
}

export function CutoutControls() {
  const isNamed = GROUNDS.some(({ value }) => value === ground.value);
  return (
    <div class="row cutout-controls">
      <Choice
        label="Background"
        value={isNamed ? ground.value : FIRST_COLOUR}
        among={[...GROUNDS, { value: FIRST_COLOUR, label: "Colour" }]}
        onChange={(next) => (ground.value = next)}
      />
      {!isNamed && (
        <input
          class="swatch"
          type="color"
          aria-label="Colour of the background"
          value={`#${ground.value}`}
          onInput={({ currentTarget }) => (ground.value = currentTarget.value.slice(1))}
        />
      )}
      <label class="field" title="Pixels that are added on every side">
        Padding
        <input
          class="number"
          type="number"
          min={0}
          max={MOST_PADDING}
          value={padding.value}
          onInput={({ currentTarget: { valueAsNumber: typed } }) =>
            typed >= 0 && (padding.value = Math.min(Math.round(typed), MOST_PADDING))
          }
        />
      </label>
      <Check
        label="Hard edge"
        title="End exactly where the selection does, with no matting"
        checked={isHard.value}
        onChange={(next) => (isHard.value = next)}
      />
    </div>
  );
}
