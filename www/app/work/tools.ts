// The Work view's tools, and what they do to the open picture.

import { computed, effect, signal } from "@preact/signals";
import type { Gesture, SelectionMode, WorkObject, Workspace } from "cmmh";

import type { Input } from "../stage/useInput";
import { type Point, type View, visibleBox } from "../stage/view";
import { between, linked, oneOf, yesOrNo } from "../state/linked";
import { options } from "../state/options";
import { current, idInWork, type Opened, opened, openSession, showInWork } from "../state/pictures";
import { askToPersist } from "../state/storage";
import { edit, work } from "../state/workspace";
import { type Tool, TOOLS } from "./toolset";

/** How near a pick must be to a click's dot or a polygon's corner to mean it, in CSS pixels. */
export const DOT_RADIUS = 8;
/** A stroke becomes at most this many clicks, and they are at least this many CSS pixels apart. */
const STROKE_CLICKS = 8;
const STROKE_SPACING = 20;

export const tool = linked<Tool>("tool", "object", oneOf(Object.keys(TOOLS) as Tool[]));
export const chosenMode = linked<SelectionMode>("does", "replace", oneOf(["add", "subtract"]));

export const selectionMode = computed(() =>
  TOOLS[tool.value].refines && chosenMode.value === "replace" ? "add" : chosenMode.value,
);

/** Whether the tools that take objects stay out of those already kept. */
export const protects = linked("protect", false, yesOrNo);

/** The corners of the polygon that is being drawn. */
export const corners = signal<readonly Point[]>([]);
effect(() => {
  void [tool.value, openSession.value];
  corners.value = [];
});

/** The brush's width, in hundredths of the picture's longer side. */
export const brushSize = linked("brush", 3, between(0.1, 15));

export const isBrushing = computed(() => tool.value === "brush" || tool.value === "refine");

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

const apart = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** The index of the click whose dot lies at a point, or −1. */
export function clickAt(point: Point, { scale }: View): number {
  const clicks = current.value?.inWork?.clicks ?? [];
  return clicks.findLastIndex(({ x, y }) => apart([x + 0.5, y + 0.5], point) * scale < DOT_RADIUS);
}

/** A few points at even distances along a line. */
function along(line: Point[], { scale }: View): Point[] {
  const lengths = line.map((point, index) => apart(line[index - 1] ?? point, point));
  const total = lengths.reduce((sum, length) => sum + length);
  const gaps = Math.min(STROKE_CLICKS - 1, Math.floor((total * scale) / STROKE_SPACING));
  return Array.from({ length: gaps + 1 }, (_, number) => {
    let [index, left] = [0, gaps ? (total * number) / gaps : total / 2];
    while (index < line.length - 1 && left > lengths[index]) left -= lengths[index++];
    const [from, to, share] = [line[index - 1] ?? line[0], line[index], left / lengths[index] || 0];
    return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
  });
}

/** What the package is asked for a tool that is no brush or polygon. */
export function gestureOf(used: Tool, points: Point[], view: View): Gesture {
  const focus = { view: visibleBox(view, view.picture), protect: protects.value };
  if (used === "click") return { tool: "click", points };
  if (used === "box") return { tool: "box", points: [points[0], points.at(-1)!], ...focus };
  if (used === "lasso") return { tool: "loop", points, ...focus };
  return { tool: "object", points: along(points, view), ...focus };
}

/** Uses the present tool. Shift adds and Alt subtracts, whatever mode is chosen. */
export function applyTool(points: Point[], { shiftKey, altKey, view }: Input): void {
  const mode = altKey ? "subtract" : shiftKey ? "add" : selectionMode.value;
  const [used, radius, given] = [tool.value, brushRadius.value, options.value];
  if (used === "polygon") return addCorner(points[0], mode, view);
  // A box or a loop with no width is a slip of the hand, which must not cost the selection.
  const isSlip = points.every((point) => apart(point, points[0]) * view.scale < DOT_RADIUS);
  if (isSlip && (used === "box" || used === "lasso")) return;
  const dot = used === "object" ? clickAt(points[0], view) : -1;
  if (dot >= 0) return void removeClick(dot);
  const gesture = gestureOf(used, points, view);
  void editPicture((work, id, { session }) =>
    used === "brush" || used === "refine"
      ? work[used](id, { points, radius }, mode)
      : work.select(id, session, gesture, mode, given),
  );
}

function addCorner(point: Point, mode: SelectionMode, { scale }: View): void {
  const drawn = corners.value;
  const isAt = (corner?: Point) => corner && apart(corner, point) * scale < DOT_RADIUS;
  if (!isAt(drawn[0]) && !isAt(drawn.at(-1))) corners.value = [...drawn, point];
  else if (drawn.length >= 3) {
    corners.value = [];
    void editPicture((work, id) => work.polygon(id, drawn, mode));
  }
}

/** Takes back a click. −1 is the last. */
function removeClick(index: number) {
  const given = options.value;
  return editPicture(async (work, id, { session }) => {
    const { clicks } = work.picture(id);
    const click = clicks.at(index);
    if (click) await work.removeClick(id, session, clicks.indexOf(click), given);
  });
}

/** Takes back the polygon's last corner, or else the last click. */
export function removeLast(): void {
  if (corners.value.length > 0) corners.value = corners.value.slice(0, -1);
  else void removeClick(-1);
}

// Keys come faster than edits end, so each of these looks at the state when its turn comes.

export const grow = () =>
  editPicture(async (work, id) => work.picture(id).canGrow && work.grow(id));
export const shrink = () =>
  editPicture(async (work, id) => work.picture(id).canShrink && work.shrink(id));
export const invert = () => editPicture((work, id) => work.invert(id));
export const fillHoles = () => editPicture((work, id) => work.fillHoles(id));
export const removeSpecks = () => editPicture((work, id) => work.removeSpecks(id));

/** Drops the polygon that is being drawn, or else the selection. */
export function clear(): void {
  if (corners.value.length > 0) corners.value = [];
  else void editPicture((work, id) => work.clear(id));
}

/** Keeps the selection as a new object, or as the new shape of the one being corrected. */
export function keep(): void {
  const chosen = nextClass.value;
  askToPersist();
  // There is nothing left to subtract from.
  if (chosenMode.value === "subtract") chosenMode.value = "replace";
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
