// What a `Workspace` holds and takes. Coordinates are in the pixels of the upright, full-size
// picture: the pixel at column x and row y covers x to x + 1 and y to y + 1.

import type * as Crate from "./generated/types.js";

export type {
  BrushStroke,
  Click,
  CutoutOptions,
  CutoutView,
  Edge,
  Gesture,
  ImportReport,
  Layout,
  Point,
  Shape,
} from "./generated/types.js";

/** What an edit does to the selection. */
export type SelectionMode = Crate.Mode;

/** A kind of object. All pictures share one list of them. */
export type ObjectClass = Readonly<Crate.Class>;

/** Red, green and blue, each from 0 to 255. */
export type ClassColour = Readonly<ObjectClass["colour"]>;

/** A kept selection. It may be in several pieces, and no change of options alters it. */
export type WorkObject = Readonly<Required<Crate.ObjectUpdate>>;

/** One picture and the work on it. It keeps its identity while it does not change. */
export interface WorkPicture extends Readonly<Required<Omit<Crate.PictureUpdate, "objects">>> {
  /** The workspace's own copy of the file, for `segmenter.open`. */
  readonly file: Blob;
  /** Oldest first. */
  readonly objects: readonly WorkObject[];
}

/** Everything in a workspace. Each edit makes a new one that shares what has not changed. */
export interface WorkState extends Readonly<Pick<Crate.Update, "canUndo" | "canRedo">> {
  readonly classes: readonly ObjectClass[];
  /** In the order in which they were added. */
  readonly pictures: readonly WorkPicture[];
}

/** The work on one picture, as plain data: a few kilobytes for each object, and the file. */
export interface SavedPicture extends Readonly<Omit<Crate.SavedPicture, "bytes">> {
  readonly file: Blob;
}

/** A workspace as plain data that IndexedDB can store. Every later release opens it. */
export interface SavedWork extends Readonly<Omit<Crate.Manifest, "classes" | "pictures">> {
  readonly classes: readonly ObjectClass[];
  /** Each keeps its identity while it does not change, so only new ones need to be stored. */
  readonly pictures: readonly SavedPicture[];
}
