// What the Work view draws over the segments.

import type { Click, ObjectClass, Shape } from "cmmh";
import type { ComponentChildren } from "preact";

import { Overlay } from "../stage/layers";
import { type Point, toStage, useView, type View } from "../stage/view";
import { current, pointer } from "../state/pictures";
import { work } from "../state/workspace";
import { pointedObject } from "./pointed";
import { brushRadius, corners, DOT_RADIUS, isBrushing, reshaped, tool } from "./tools";

/** While the picture is smaller than this on screen, a shape's rough outline looks exact. */
const ROUGH_BELOW = 1500;
const NO_CLASS = [150, 156, 168];

/** As `<input type="color">` writes it. */
export function colourOf(objectClass: ObjectClass | undefined): string {
  const channels = objectClass?.colour ?? NO_CLASS;
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

export function pathOf(shape: Shape, { placed }: View): string {
  return Math.max(placed.width, placed.height) < ROUGH_BELOW ? shape.roughPath : shape.path;
}

/** SVG shapes in the picture's pixels. */
export function OnPicture({ children }: { children: ComponentChildren }) {
  const { placed, scale } = useView();
  return (
    <Overlay>
      <g class="shapes" transform={`translate(${placed.x} ${placed.y}) scale(${scale})`}>
        {children}
      </g>
    </Overlay>
  );
}

/** The objects in their classes' colours, and the selection above them. */
export function Shapes() {
  const view = useView();
  const picture = current.value?.inWork;
  if (!picture) return null;
  const { classes } = work.value;
  const objects = picture.objects.filter((object) => object !== reshaped.value);
  const selection = pathOf(picture.selection, view);
  return (
    <OnPicture>
      {objects.map((object) => {
        const colour = colourOf(classes.find(({ id }) => id === object.class));
        const path = pathOf(object.shape, view);
        return (
          <g key={object.id}>
            <path class="object" d={path} fill={colour} stroke={colour} />
            <path class="edge" d={path} />
          </g>
        );
      })}
      {picture.selection.area > 0 && (
        <>
          <path class="unselected" d={`M0 0H${picture.width}V${picture.height}H0Z${selection}`} />
          <path class="selection" d={selection} />
          <path class="edge" d={selection} />
        </>
      )}
    </OnPicture>
  );
}

/** What the Refine brush has marked. */
export function Doubt() {
  const [view, doubt] = [useView(), current.value?.inWork?.doubt];
  return <OnPicture>{doubt && <path class="doubt" d={pathOf(doubt, view)} />}</OnPicture>;
}

/** The object that is pointed at, outlined and with its number. */
export function Pointed() {
  const view = useView();
  const object = current.value?.inWork?.objects.find(({ id }) => id === pointedObject.value);
  if (!object) return null;
  const { x, y, width } = object.shape.box;
  const [left, top] = toStage(view, [x + width / 2, y]);
  return (
    <>
      <OnPicture>
        <path class="pointed" d={pathOf(object.shape, view)} />
      </OnPicture>
      <Overlay>
        <text class="number" x={left} y={Math.max(18, top - 8)}>
          {object.id}
        </text>
      </Overlay>
    </>
  );
}

/** A dot with a plus or a minus at each click. */
export function Dots({ clicks }: { clicks: readonly Click[] }) {
  const view = useView();
  return (
    <Overlay>
      {clicks.map(({ x, y, isPositive }) => (
        <g
          key={`${x} ${y}`}
          class={isPositive ? "click" : "click negative"}
          transform={`translate(${toStage(view, [x + 0.5, y + 0.5]).join(" ")})`}
        >
          <circle r={DOT_RADIUS - 1} />
          <path d={isPositive ? "M-3.5 0h7M0 -3.5v7" : "M-3.5 0h7"} />
        </g>
      ))}
    </Overlay>
  );
}

export function Clicks() {
  return <Dots clicks={current.value?.inWork?.clicks ?? []} />;
}

function Line({ path }: { path: string }) {
  return (
    <Overlay>
      <path class="marker-halo" d={path} />
      <path class="marker" d={path} />
    </Overlay>
  );
}

function lineThrough(points: readonly Point[], view: View): string {
  return `M${points.map((point) => toStage(view, point).join(" ")).join("L")}h0.01`;
}

/** The polygon so far, and its next side. */
export function Corners() {
  const [view, drawn] = [useView(), corners.value];
  if (drawn.length === 0) return null;
  const squares = drawn.map((point) => `M${toStage(view, point).join(" ")}m-3 -3h6v6h-6z`);
  const line = lineThrough([...drawn, pointer.value ?? drawn.at(-1)!], view);
  return <Line path={line + squares.join("")} />;
}

/** The line that the user is drawing. */
export function Trace({ points }: { points: Point[] }) {
  const view = useView();
  const line = lineThrough(points, view);
  if (isBrushing.value) {
    return (
      <Overlay>
        <path class="trace paint" d={line} stroke-width={2 * brushRadius.value * view.scale} />
      </Overlay>
    );
  }
  if (tool.value !== "box") return <Line path={tool.value === "lasso" ? `${line}Z` : line} />;
  const [[left, top], [right, bottom]] = [points[0], points.at(-1)!].map((at) => toStage(view, at));
  return <Line path={`M${left} ${top}H${right}V${bottom}H${left}Z`} />;
}

export function BrushTip() {
  const view = useView();
  if (!pointer.value) return null;
  const [cx, cy] = toStage(view, pointer.value);
  const circle = { cx, cy, r: brushRadius.value * view.scale };
  return (
    <Overlay>
      <circle class="marker-halo" {...circle} />
      <circle class="marker" {...circle} />
    </Overlay>
  );
}
