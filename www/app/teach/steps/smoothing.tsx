import * as Plot from "@observablehq/plot";
import { computed } from "@preact/signals";
import { paintRegions, type Size } from "cmmh";
import { useMemo } from "preact/hooks";

import { figureName, PictureStage } from "../../pictures/PictureStage";
import { Raster } from "../../stage/layers";
import { indexIn, pixelIn } from "../../stage/view";
import { Wipe } from "../../stage/Wipe";
import { walkOptions } from "../../state/options";
import { opened } from "../../state/pictures";
import { ofPicture } from "../../state/results";
import { map, mapAmong } from "../../state/route";
import { Choice } from "../../ui/Choice";
import { whole } from "../../ui/format";
import { PlotFigure } from "../../ui/Plot";
import { logScale, Slider } from "../../ui/Slider";
import { Equation, M, Try } from "../parts";
import { ProbeMarker } from "../Probe";
import { live, tex } from "../tex";
import { change, pin, probed, smallPlot, type Step, walkSettings } from "../walk";

const CHANNELS = [
  { value: "L", label: "L", ends: ["dark", "light"], low: [0, 0, 0], high: [255, 255, 255] },
  {
    value: "a",
    label: "a",
    ends: ["greenest", "reddest"],
    low: [0, 70, 50],
    high: [255, 170, 185],
  },
  {
    value: "b",
    label: "b",
    ends: ["bluest", "yellowest"],
    low: [10, 30, 120],
    high: [255, 240, 110],
  },
];
const STRENGTHS = logScale(1, 5000, { zero: true, integer: true });

const colours = ofPicture((session, control) =>
  session.colours({ ...walkOptions.value, ...control }),
);
const channel = computed(() => CHANNELS.indexOf(mapAmong(CHANNELS)));

const probedRow = computed(() => {
  const [size, session] = [colours.value, opened.value?.session];
  return size && session ? pixelIn(size, session, probed.value)[1] : 0;
});

function paintChannel({ width, height }: Size, values: Float32Array, index: number): ImageData {
  const { low, high } = CHANNELS[index];
  const ramp = new Uint8Array(4 * 256);
  for (let level = 0; level < 256; level++) {
    ramp.set([...low.map((from, c) => from + ((high[c] - from) * level) / 255), 255], 4 * level);
  }
  const labels = new Uint32Array(new Uint8ClampedArray(values));
  return paintRegions({ width, height, count: 255, labels }, ramp);
}

function Profile() {
  const [now, row, index] = [colours.value, probedRow.value, channel.value];
  if (!now) return null;
  const along = (planes: Float32Array[]) =>
    planes[index].subarray(row * now.width, (row + 1) * now.width);
  return (
    <PlotFigure
      title={`${CHANNELS[index].label} along the marked row`}
      name={figureName("smoothing along a row")}
      legend={[
        { colour: "var(--muted)", label: "Before" },
        { colour: "var(--accent)", label: "After" },
      ]}
      inputs={[now, row, index]}
      plot={() => ({
        ...smallPlot(),
        x: { label: "Pixels from the left", ticks: 5 },
        y: { label: CHANNELS[index].label, domain: [0, 255], ticks: [0, 128, 255], grid: true },
        marks: [
          Plot.lineY(along(now.before), { strokeWidth: 1, strokeOpacity: 0.7 }),
          Plot.lineY(along(now.after), { stroke: "var(--accent)", strokeWidth: 2 }),
        ],
      })}
    />
  );
}

function Scene() {
  const [now, index] = [colours.value, channel.value];
  const images = useMemo(
    () => now && [now.before, now.after].map((planes) => paintChannel(now, planes[index], index)),
    [now, index],
  );
  const { value, ends, low, high } = CHANNELS[index];
  const { smoothing } = walkSettings.value;
  return (
    <>
      <PictureStage
        title={`Channel ${value}, before and after smoothing`}
        legend={[low, high].map((colour, end) => ({
          colour: `rgb(${colour.join()})`,
          label: ends[end],
        }))}
        onPick={pin}
      >
        {images && (
          <>
            <Raster image={images[0]} covers={now?.covers} />
            <Wipe sides={["Before", "After"]}>
              <Raster image={images[1]} covers={now?.covers} />
            </Wipe>
            <ProbeMarker row />
          </>
        )}
      </PictureStage>
      <div class="dock">
        <div class="row">
          <Choice
            label="Channel"
            value={value}
            among={CHANNELS}
            onChange={(next) => (map.value = next)}
          />
          <Slider
            label="Smoothing"
            value={smoothing}
            text={`s = ${whole(smoothing)}`}
            scale={STRENGTHS}
            onChange={(next) => change("smoothing", next)}
          />
        </div>
        <Profile />
      </div>
    </>
  );
}

function Worked() {
  const [now, session] = [colours.value, opened.value?.session];
  const lab = (name: "before" | "after") =>
    now &&
    session &&
    now[name]
      .map((plane, c) => live(`${name}${c}`, plane[indexIn(now, session, probed.value)], 1))
      .join(",\\ ");
  return (
    <Equation
      source="Weighted least squares (Min and others)"
      formula={tex`\min_u\ \sum_p \underbrace{(u_p - f_p)^2}_{\text{stay close}}
        + s \sum_{p,q} \underbrace{w_{pq}\,(u_p - u_q)^2}_{\text{be smooth}}`}
      where={[
        [tex`p,\ q`, "a pixel, and a neighbour of it"],
        [tex`f,\ u`, "one channel before smoothing, and after. u is chosen to make the sum least"],
        [
          "w_{pq}",
          "how alike the two pixels’ colours are: near 1 if alike, and near 0 across an edge",
        ],
        ["s", "the strength of the smoothing, which the slider sets"],
      ]}
      at={`L, a and b at the marked pixel, with s = ${whole(walkSettings.value.smoothing)}`}
      numbers={
        now &&
        tex`\begin{aligned} f_p &= (${lab("before")}) \\ u_p &= (${lab("after")}) \end{aligned}`
      }
    />
  );
}

function Lesson() {
  return (
    <>
      <p>
        First each pixel’s colour becomes three numbers, or <b>channels</b>: its lightness <M>L</M>,
        its place from green to red <M>a</M>, and from blue to yellow <M>b</M>. Distances between
        such colours are close to what the eye sees. Each channel is then stretched to run from 0 to
        255. (This is the Lab colour space, in which L usually ends at 100.)
      </p>
      <p>
        Next each channel is smoothed. Neighbours pull each other’s values together, but only if
        they are alike already. So texture, such as fur, fades while the edges of things stay sharp.
      </p>
      <Worked />
      <Try>
        Point at the picture to mark a pixel and its row. Drag the divider, then raise the
        smoothing. In the plot, the ripples go and the cliffs stay.
      </Try>
    </>
  );
}

export const smoothing: Step = {
  title: "Smooth the texture, keep the edges",
  block: "Prepare",
  Scene,
  Lesson,
};
