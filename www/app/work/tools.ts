// The Work view's tools, and what they do to the open picture.

import { computed, effect, signal } from "@preact/signals";
import type { Gesture, SelectionMode, WorkObject, Workspace } from "cmmh";

import type { Modifiers } from "../stage/useInput";
import type { Point } from "../stage/view";
import { options } from "../state/options";
import { current, idInWork, type Opened, opened, showInWork } from "../state/pictures";
import { edit } from "../state/workspace";

export type Tool = Gesture["tool"] | "brush";

export const tool = signal<Tool>("click");
export const chosenMode = signal<SelectionMode>("replace");

/** A brush that started afresh with each stroke would be of no use. */
export const selectionMode = computed(() =>
  tool.value === "brush" && chosenMode.value === "replace" ? "add" : chosenMode.value,
);

/** The brush's width, in hundredths of the picture's longer side. */
export const brushSize = signal(3);

export const brushRadius = computed(() => {
  const { width = 0, height = 0 } = opened.value?.session ?? {};
  return Math.max(0.5, (Math.max(width, height) * brushSize.value) / 200);
});

/** The name of the class that the next object gets. */
export const className = signal("");

export const hasSelection = computed(() => Boolean(current.value?.inWork?.selection.area));

const reshapedId = signal<number>();

/** The object whose shape the selection will replace. */
export const reshaped = computed(() =>
  current.value?.inWork?.objects.find(({ id }) => id === reshapedId.value),
);

effect(() => {
  if (!hasSelection.value) reshapedId.value = undefined;
});

/** Runs an edit on the picture that is on screen now. */
export function editPicture<T>(
  action: (work: Workspace, id: number, picture: Opened) => Promise<T>,
) {
  const picture = opened.value;
  return picture && edit(async (work) => action(work, await idInWork(work, picture), picture));
}

/** Selects with the present tool. Shift adds and Alt subtracts, whatever mode is chosen. */
export function applyTool(points: Point[], { shiftKey, altKey }: Modifiers): void {
  const mode = altKey ? "subtract" : shiftKey ? "add" : selectionMode.value;
  const [used, radius, given] = [tool.value, brushRadius.value, options.value];
  // Starting afresh must not write over the object that was being corrected.
  if (mode === "replace") reshapedId.value = undefined;
  void editPicture((work, id, { session }) =>
    used === "brush"
      ? work.brush(id, { points, radius }, mode)
      : work.select(id, session, { tool: used, points }, mode, given),
  );
}

// Keys come faster than edits end, so each of these looks at the state when its turn comes.

export const grow = () =>
  editPicture(async (work, id) => work.picture(id).canGrow && work.grow(id));
export const shrink = () =>
  editPicture(async (work, id) => work.picture(id).canShrink && work.shrink(id));
export const invert = () => editPicture((work, id) => work.invert(id));
export const clear = () =>
  editPicture(async (work, id) => work.picture(id).selection.area > 0 && work.clear(id));

/** Keeps the selection as a new object, or as the new shape of the one being corrected. */
export function keep(): void {
  const [name, object] = [className.value.trim(), reshaped.value];
  void editPicture(async (work, id) => {
    if (work.picture(id).selection.area === 0) return;
    if (object) await work.reshape(object.id);
    else await work.keep(id, name ? await work.addClass(name) : null);
  });
}

/** Makes an object the selection, to export it or to correct it. */
export async function correct({ id }: WorkObject): Promise<void> {
  await edit((work) => work.selectObject(id));
  reshapedId.value = id;
}

/** Undoes or redoes, and goes to the picture that has changed. */
export async function travel(way: "undo" | "redo"): Promise<void> {
  const id = await edit(async (work) =>
    work.state[way === "undo" ? "canUndo" : "canRedo"] ? work[way]() : undefined,
  );
  showInWork(id);
}
