// The object that the user is pointing at, in the list or on the picture.

import { computed, signal } from "@preact/signals";
import type { Shape } from "cmmh";

import type { Point } from "../stage/view";
import { current, pointer } from "../state/pictures";

/** The id of the object whose row has the pointer or the focus. */
export const pointedRow = signal<number>();

const paths = new WeakMap<Shape, Path2D>();
let context: CanvasRenderingContext2D | null;

function holds(shape: Shape, [x, y]: Point): boolean {
  const { box } = shape;
  if (x < box.x || y < box.y || x >= box.x + box.width || y >= box.y + box.height) return false;
  if (!paths.has(shape)) paths.set(shape, new Path2D(shape.roughPath));
  context ??= document.createElement("canvas").getContext("2d");
  return Boolean(context?.isPointInPath(paths.get(shape)!, x, y, "evenodd"));
}

/** The id of the topmost object under the pointer. */
export const pointedOnPicture = computed(() => {
  const [point, objects = []] = [pointer.value, current.value?.inWork?.objects];
  return point && objects.findLast(({ shape }) => holds(shape, point))?.id;
});

export const pointedObject = computed(() => pointedOnPicture.value ?? pointedRow.value);
