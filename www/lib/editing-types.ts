// What a `Workspace` holds and takes. Coordinates are in the pixels of the upright, full-size
// picture: the pixel at column x and row y covers x to x + 1 and y to y + 1.

import type { Box, Size } from "./results.js";

/** `[x, y]`. It may be fractional, and may lie outside the picture. */
export type Point = readonly [x: number, y: number];

/** Red, green and blue, each from 0 to 255. */
export type ClassColour = readonly [number, number, number];

/** What an edit does to the selection. */
export type SelectionMode = "replace" | "add" | "subtract";

/** A way of pointing at segments. */
export interface Gesture {
  /**
   * - `click` takes the segment under each point.
   * - `stroke` takes the segments that a line through the points crosses. Where one of them holds
   *   an earlier click or stroke of the opposite mode, it is split along a finer hypothesis.
   * - `lasso` takes the segments that lie within the loop of the points.
   */
  tool: "click" | "stroke" | "lasso";
  points: readonly Point[];
}

/** A line painted with a round brush, whatever the segments. One point makes a dot. */
export interface BrushStroke {
  points: readonly Point[];
  radius: number;
}

/** Some pixels of a picture, ready to draw. It keeps its identity while it does not change. */
export interface Shape {
  /** In pixels: 0 for an empty selection. */
  readonly area: number;
  readonly box: Box;
  /** The exact outline, holes included, as SVG path data: `new Path2D(shape.path)`. */
  readonly path: string;
  /**
   * The outline with fewer corners, within about a thousandth of the picture's longer side.
   * Draw this while a large picture is zoomed out.
   */
  readonly roughPath: string;
  /** The pixels in the run-length code of saved work. */
  readonly runs: string;
}

/** A kind of object. All pictures share one list of them. */
export interface ObjectClass {
  readonly id: number;
  readonly name: string;
  readonly colour: ClassColour;
}

/** A kept selection. It may be in several pieces, and no change of options alters it. */
export interface WorkObject {
  /** Unique in the workspace, and never used again. */
  readonly id: number;
  /** The id of its class, if it has one. */
  readonly class: number | null;
  readonly shape: Shape;
}

/** One picture and the work on it. It keeps its identity while it does not change. */
export interface WorkPicture extends Readonly<Size> {
  readonly id: number;
  readonly name: string;
  /** The file as it was added, for `segmenter.open`. */
  readonly file: Blob;
  readonly selection: Shape;
  /** Whether the last click, stroke or lasso has a larger choice. */
  readonly canGrow: boolean;
  /** Whether it has a smaller one. */
  readonly canShrink: boolean;
  /** Oldest first. */
  readonly objects: readonly WorkObject[];
}

/** Everything in a workspace. Each edit makes a new one that shares what has not changed. */
export interface WorkState {
  readonly classes: readonly ObjectClass[];
  /** In the order in which they were added. */
  readonly pictures: readonly WorkPicture[];
  readonly canUndo: boolean;
  readonly canRedo: boolean;
}

/** The work on one picture, as plain data: a few kilobytes for each object, and the file. */
export interface SavedPicture extends Readonly<Size> {
  readonly id: number;
  readonly name: string;
  readonly file: Blob;
  readonly selection: string;
  readonly objects: readonly { id: number; class: number | null; mask: string }[];
}

/** A workspace as plain data that IndexedDB can store. Every later release opens it. */
export interface SavedWork {
  readonly version: number;
  /** The ids that come next. */
  readonly next: { picture: number; class: number; object: number };
  readonly classes: readonly ObjectClass[];
  /** Each keeps its identity while it does not change, so only new ones need to be stored. */
  readonly pictures: readonly SavedPicture[];
  /** See `Workspace.settings`. */
  readonly settings?: unknown;
}
