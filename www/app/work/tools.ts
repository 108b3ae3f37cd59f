// The Work view's tools, and what they do to the open picture.

import { computed, signal } from "@preact/signals";
import type { Gesture, SelectionMode, WorkObject, Workspace } from "cmmh";

import type { Modifiers } from "../stage/useInput";
import type { Point } from "../stage/view";
import { options } from "../state/options";
import { current, idInWork, type Opened, opened, showInWork } from "../state/pictures";
import { askToPersist } from "../state/storage";
import { edit, work } from "../state/workspace";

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

/** What is in the class box: a class, whatever it is now called, or the name of a new one. */
const nextClass = signal<{ id: number } | { name: string }>({ name: "" });

/** The name of the class that the next object gets. */
export const className = computed(() => {
  const next = nextClass.value;
  return "name" in next
    ? next.name
    : (work.value.classes.find(({ id }) => id === next.id)?.name ?? "");
});

export function chooseClass(name: string): void {
  const id = work.value.classes.find((known) => known.name === name)?.id;
  nextClass.value = id === undefined ? { name } : { id };
}

/** Renames a class, or merges it into the one that has that name. The class box follows it. */
export function renameClass(id: number, name: string) {
  return edit(async (work) => {
    const wasChosen = work.state.classes.some(
      (known) => known.id === id && known.name === className.value,
    );
    await work.renameClass(id, name);
    if (wasChosen) chooseClass(name.trim());
  });
}

export const hasSelection = computed(() => Boolean(current.value?.inWork?.selection.area));

/** The object whose shape the selection will replace. */
export const reshaped = computed(() => {
  const picture = current.value?.inWork;
  return picture?.objects.find(({ id }) => id === picture.correcting);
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
  const chosen = nextClass.value;
  askToPersist();
  void editPicture(async (work, id) => {
    const { selection, correcting } = work.picture(id);
    if (selection.area === 0) return;
    if (correcting !== null) return work.reshape(correcting);
    const name = "name" in chosen ? chosen.name.trim() : "";
    const wanted = "id" in chosen ? chosen.id : name && (await work.addClass(name));
    const objectClass = work.state.classes.find((known) => known.id === wanted);
    await work.keep(id, objectClass?.id ?? null);
    if (objectClass && nextClass.value === chosen) chooseClass(objectClass.name);
  });
}

/** Makes an object the selection, to export it or to correct it. */
export const correct = ({ id }: WorkObject) => edit((work) => work.correct(id));

/** Undoes or redoes, and goes to the picture that has changed. */
export async function travel(way: "undo" | "redo"): Promise<void> {
  const id = await edit(async (work) =>
    work.state[way === "undo" ? "canUndo" : "canRedo"] ? work[way]() : undefined,
  );
  showInWork(id);
}
