import { computed } from "@preact/signals";
import { type Click, type ObjectCosts, paintScale } from "cmmh";
import { useMemo } from "preact/hooks";

import { PictureStage } from "../../pictures/PictureStage";
import { INKS, Raster, Segments } from "../../stage/layers";
import type { Input } from "../../stage/useInput";
import { indexIn, type Point } from "../../stage/view";
import { linked, numbers } from "../../state/linked";
import { walkOptions } from "../../state/options";
import { opened } from "../../state/pictures";
import { ofPicture } from "../../state/results";
import { look } from "../../state/workspace";
import { Button } from "../../ui/Button";
import { Choice } from "../../ui/Choice";
import { counted } from "../../ui/format";
import { Dots } from "../../work/shapes";
import { chosenMode } from "../../work/tools";
import { Equation, M, Try } from "../parts";
import { live, tex } from "../tex";
import { probed, type Step } from "../walk";

/** The logit at which the colour scale ends, either way. */
const SURE = 8;
/** Enough of the photograph shows through to aim at. */
const OPACITY = 175;
const MOST_CLICKS = 20;

/** The column, the row, and 1 or 0 for on or off the object, of one click after another. */
const listed = linked<number[]>("clicks", [], numbers(3));

const clicked = computed<Click[]>(() =>
  Array.from({ length: Math.min(listed.value.length / 3, MOST_CLICKS) }, (_, index) => {
    const [x, y, on] = listed.value.slice(3 * index).map((number) => Math.floor(Math.abs(number)));
    return { x, y, isPositive: on > 0 };
  }),
);

const costs = ofPicture((session, control) => {
  const [clicks, options] = [clicked.value, { ...walkOptions.value, ...control }];
  return clicks.length > 0
    ? look((work) => work.objectCosts(session, clicks, options), control)
    : undefined;
});

function click([x, y]: Point, { altKey }: Input): void {
  const isPositive = !altKey && chosenMode.value !== "subtract";
  const kept = listed.value.slice(-3 * (MOST_CLICKS - 1));
  listed.value = [...kept, Math.floor(x), Math.floor(y), Number(isPositive)];
}

function CostLayers({ now }: { now: ObjectCosts }) {
  const [image, regions] = useMemo(() => {
    const image = paintScale(now, now.logits, [-SURE, SURE]);
    for (let alpha = 3; alpha < image.data.length; alpha += 4) image.data[alpha] = OPACITY;
    const labels = Uint32Array.from(now.logits, (logit) => (logit > 0 ? 2 : 1));
    return [image, { ...now, count: 2, labels }];
  }, [now]);
  return (
    <>
      <Raster image={image} />
      <Segments regions={regions} ink={INKS.bold} />
    </>
  );
}

function Scene() {
  const now = costs.value;
  return (
    <>
      <PictureStage
        title="The cost of leaving each pixel out"
        note={now ? `after ${counted(clicked.value.length, "click")}` : "click on an object"}
        legend={{ low: `−${SURE} out`, high: `${SURE} in` }}
        onPick={click}
      >
        {now && <CostLayers now={now} />}
        <Dots clicks={clicked.value} />
      </PictureStage>
      <div class="dock">
        <div class="row">
          <Choice
            label="What a click says"
            value={chosenMode.value === "subtract" ? "subtract" : "replace"}
            among={[
              { value: "replace", label: "On the object" },
              { value: "subtract", label: "Off the object" },
            ]}
            onChange={(next) => (chosenMode.value = next === "subtract" ? next : "replace")}
          />
          <Button disabled={!now} onClick={() => (listed.value = listed.value.slice(0, -3))}>
            Take back a click
          </Button>
          <Button disabled={!now} onClick={() => (listed.value = [])}>
            Start again
          </Button>
        </div>
      </div>
    </>
  );
}

function Worked() {
  const [now, session] = [costs.value, opened.value?.session];
  const logit = now && session && now.logits[indexIn(now, session, probed.value)];
  return (
    <Equation
      source="Clicks as costs"
      formula={tex`D_p = A_p + 0.6\, \bar A_p + U_p`}
      where={[
        [
          "D_p",
          "what it costs to leave pixel p out. Taking it in costs 0, so the object is every pixel where this is above 0",
        ],
        [
          "A_p",
          "the answer of step 9’s network, when it is also given all the clicks and the object so far: above 0 if p seems to be on the object",
        ],
        [
          tex`\bar A_p`,
          "the mean of A over p’s segments in six hypotheses from fine to coarse, which keeps cells together. It counts for the first click only, and 0.6 was found by trial",
        ],
        [
          "U_p",
          "a small bump or dent at each click, if one is needed to put the clicked pixel on the right side",
        ],
      ]}
      at="The pixel under the pointer"
      numbers={
        logit === undefined
          ? undefined
          : tex`D_p = ${live("logit", logit, 2)} \text{, so it is ${logit > 0 ? "in" : "out"}}`
      }
    />
  );
}

function Lesson() {
  return (
    <>
      <p>
        A picture holds many objects, and only you know which one you want. So{" "}
        <b>your clicks become costs</b>. Each pixel now has two choices in place of 30, in or out,
        and takes the cheaper. A click on the object raises the cost of leaving out all that looks
        as if it belongs there. A click off the object lowers it.
      </p>
      <Worked />
      <p>
        The white line is where <M>D</M> passes 0. In Work, the network also zooms in on the object
        for a finer border, and a late click may change only the area that it touches.
      </p>
      <Try>
        Click a part that is missing, and watch more than that spot change. Then choose “Off the
        object”, and click on something that does not belong.
      </Try>
    </>
  );
}

export const clicks: Step = { title: "Turn clicks into costs", block: "Learn", Scene, Lesson };
