// What the Work view draws over the segments.

import type { ObjectClass, Shape } from "cmmh";

import { Overlay } from "../stage/layers";
import { type Point, toStage, useView, type View } from "../stage/view";
import { current, pointer } from "../state/pictures";
import { work } from "../state/workspace";
import { brushRadius, reshaped, tool } from "./tools";

/** While the picture is smaller than this on screen, a shape's rough outline looks exact. */
const ROUGH_BELOW = 1500;
const NO_CLASS = [150, 156, 168];

/** As `<input type="color">` writes it. */
export function colourOf(objectClass: ObjectClass | undefined): string {
  const channels = objectClass?.colour ?? NO_CLASS;
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

function pathOf(shape: Shape, { placed }: View): string {
  return Math.max(placed.width, placed.height) < ROUGH_BELOW ? shape.roughPath : shape.path;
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
    <Overlay>
      <g
        class="shapes"
        transform={`translate(${view.placed.x} ${view.placed.y}) scale(${view.scale})`}
      >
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
      </g>
    </Overlay>
  );
}

/** The line that the user is drawing. */
export function Trace({ points }: { points: Point[] }) {
  const view = useView();
  const line = `M${points.map((point) => toStage(view, point).join(" ")).join("L")}h0.01`;
  if (tool.value === "brush") {
    return (
      <Overlay>
        <path class="trace paint" d={line} stroke-width={2 * brushRadius.value * view.scale} />
      </Overlay>
    );
  }
  const path = tool.value === "lasso" ? `${line}Z` : line;
  return (
    <Overlay>
      <path class="marker-halo" d={path} />
      <path class="marker" d={path} />
    </Overlay>
  );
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
