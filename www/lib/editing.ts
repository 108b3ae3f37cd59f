import type { Channel, Handle } from "./channel.js";
import { Mirror, type Update } from "./editing-state.js";
import type {
  BrushStroke,
  ClassColour,
  Gesture,
  SavedWork,
  SelectionMode,
  WorkPicture,
  WorkState,
} from "./editing-types.js";
import { CmmhError } from "./errors.js";
import { fileOf, type ObjectsFormat, type SelectionFormat } from "./export.js";
import type { WasmWorkspace } from "./generated/threads/cmmh.js";
import { type Options, type SegmentOptions, splitOptions } from "./options.js";
import type { Regions } from "./results.js";
import type { Segmenter } from "./segmenter.js";
import type { Session } from "./session.js";
import { withSnapshot } from "./source.js";

/**
 * Pictures, the selection and objects of each, one list of classes, and one history of undo.
 *
 * Pictures, objects and classes are named by their ids. Edits run in the order of the calls, and
 * {@link state} shows each by the time that its promise resolves. If the workers are replaced
 * after a fault, all the work is kept, and only the history starts afresh.
 */
export class Workspace {
  /** Any JSON value of yours, such as the options in use. It is saved and opened with the work. */
  settings: unknown;
  readonly #segmenter: Segmenter;
  readonly #channel: Channel;
  readonly #handle: Handle<WasmWorkspace>;
  readonly #mirror: Mirror;
  readonly #listeners = new Set<(state: WorkState) => void>();

  /** @internal */
  constructor(segmenter: Segmenter, handle: Handle<WasmWorkspace>, mirror: Mirror) {
    this.#segmenter = segmenter;
    this.#channel = segmenter.channel;
    this.#handle = handle;
    this.#mirror = mirror;
  }

  get state(): WorkState {
    return this.#mirror.state;
  }

  /** Calls `listener` after each edit, until the function that this returns is called. */
  subscribe(listener: (state: WorkState) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** The picture with the given id. */
  picture(id: number): WorkPicture {
    const picture = this.state.pictures.find((picture) => picture.id === id);
    if (!picture) throw new CmmhError("bad-input", `there is no picture ${id}`);
    return picture;
  }

  /** Adds a picture file and gives its id. Only its header is read. This is not a step of undo. */
  async add(file: Blob, name?: string): Promise<number> {
    if (!isBlob(file)) throw new CmmhError("bad-input", "a picture must be a File or a Blob");
    const named = String(name ?? (file as Partial<File>).name ?? "picture");
    return withSnapshot(file, undefined, async (snapshot) => {
      const added = await this.#channel.call("addPicture", [this.#handle, snapshot, named]);
      this.#mirror.files.set(added.value, file);
      return this.#accept(added);
    });
  }

  /**
   * Adds the work in a file from {@link save} to this, as one step of undo. Classes of the same
   * name become one. It gives the new pictures' ids and the file's {@link settings}.
   */
  async open(file: Blob): Promise<{ pictures: number[]; settings: unknown }> {
    if (!isBlob(file)) throw new CmmhError("bad-input", "saved work must be a File or a Blob");
    const saved = await this.#channel.call("readWork", [file]);
    const merged = await this.#channel.call("mergeWork", [this.#handle, saved]);
    merged.value.forEach((id, i) => this.#mirror.files.set(id, saved.pictures[i]!.file));
    return { pictures: this.#accept(merged), settings: saved.settings };
  }

  /** Removes a picture and the work on it. */
  remove(picture: number): Promise<void> {
    return this.#edit("removePicture", picture);
  }

  /**
   * Does now what the first {@link select} on a result would have to: fitting the hypotheses to the
   * full-size picture, which takes about as long as segmenting it. Call it while the user aims.
   */
  prepare(session: Session, options?: SegmentOptions): Promise<void> {
    const [settings, control] = splitOptions(options);
    return this.#channel.call("prepareWork", [this.#handle, session.handle, settings], control);
  }

  /** Selects segments of the result that `session`, which holds the picture, gives for `options`. */
  async select(
    picture: number,
    session: Session,
    gesture: Gesture,
    mode: SelectionMode = "replace",
    options?: Options,
  ): Promise<void> {
    // No signal: an edit that ran on after its call was given up would go unreported.
    const [settings] = splitOptions(options);
    const args = [this.#handle, session.handle, settings, picture, gesture, mode] as const;
    this.#accept(await this.#channel.call("select", [...args]));
  }

  /** Moves the last click, stroke or lasso on to the next larger choice among the hypotheses. */
  grow(picture: number): Promise<void> {
    return this.#edit("grow", picture);
  }

  /** Moves it to the next smaller choice. */
  shrink(picture: number): Promise<void> {
    return this.#edit("shrink", picture);
  }

  brush(picture: number, stroke: BrushStroke, mode: SelectionMode = "add"): Promise<void> {
    return this.#edit("brush", picture, stroke?.points, stroke?.radius, mode);
  }

  /** Selects what was not selected. */
  invert(picture: number): Promise<void> {
    return this.#edit("invert", picture);
  }

  /** Selects nothing. */
  clear(picture: number): Promise<void> {
    return this.#edit("clear", picture);
  }

  /** Turns the selection into a new object, and gives its id. */
  keep(picture: number, objectClass: number | null = null): Promise<number> {
    return this.#edit("keep", picture, objectClass);
  }

  /** Selects an object's pixels: to export it, to correct it, or to combine it with others. */
  selectObject(object: number, mode: SelectionMode = "replace"): Promise<void> {
    return this.#edit("selectObject", object, mode);
  }

  /** Turns the selection into an object's new shape. The object keeps its id and class. */
  reshape(object: number): Promise<void> {
    return this.#edit("reshape", object);
  }

  classify(object: number, objectClass: number | null): Promise<void> {
    return this.#edit("classify", object, objectClass);
  }

  removeObject(object: number): Promise<void> {
    return this.#edit("removeObject", object);
  }

  /** The id of the class with this name, which is added if it is new. */
  addClass(name: string): Promise<number> {
    return this.#edit("addClass", name);
  }

  renameClass(objectClass: number, name: string): Promise<void> {
    return this.#edit("renameClass", objectClass, name);
  }

  recolourClass(objectClass: number, colour: ClassColour): Promise<void> {
    return this.#edit("recolourClass", objectClass, colour);
  }

  /** Removes a class. Its objects stay, with none. */
  removeClass(objectClass: number): Promise<void> {
    return this.#edit("removeClass", objectClass);
  }

  /** Takes back the last edit, whichever picture it was in, and gives that picture's id if any. */
  undo(): Promise<number | undefined> {
    return this.#edit("undo");
  }

  /** The reverse of {@link undo}. */
  redo(): Promise<number | undefined> {
    return this.#edit("redo");
  }

  /**
   * The selection as a `mask` or a `cutout` PNG, at full size or cropped to it. A cut-out needs
   * the photograph: `session` saves decoding it again.
   */
  async exportSelection(
    picture: number,
    format: SelectionFormat,
    { crop = false, session }: { crop?: boolean; session?: Session } = {},
  ): Promise<File> {
    const { name, file } = this.picture(picture);
    const run = (source?: Session) =>
      this.#channel.call("exportSelection", [this.#handle, picture, format, crop, source?.handle]);
    if (session || format !== "cutout") return fileOf(await run(session), name);
    const opened = await this.#segmenter.open(file);
    return fileOf(await run(opened).finally(() => opened.close()), name);
  }

  /** One picture's objects. In a label map each has its id, and later ones cover earlier ones. */
  async exportObjects(picture: number, format: ObjectsFormat): Promise<File> {
    const encoded = await this.#channel.call("exportObjects", [this.#handle, picture, format]);
    return fileOf(encoded, this.picture(picture).name, "objects.");
  }

  /** One ZIP: `coco.json`, each picture in `images/`, and its map of object ids in `masks/`. */
  async exportAll(): Promise<File> {
    const zip = await this.#channel.call("exportAll", [this.#handle, this.#mirror.files]);
    return new File([zip], "objects.zip", { type: "application/zip" });
  }

  /** The result as the user has corrected it: each object is one segment, laid over the others. */
  correctedLabels(picture: number, session: Session, options?: SegmentOptions): Promise<Regions> {
    const [settings, control] = splitOptions(options);
    const args = [this.#handle, session.handle, settings, picture] as const;
    return this.#channel.call("correctedLabels", [...args], control);
  }

  /** The work as plain data for {@link createWorkspace}. It is cheap enough for every edit. */
  saved(): SavedWork {
    return { ...this.#mirror.saved()!, settings: this.settings };
  }

  /** The work and its pictures as one file for {@link createWorkspace}. */
  async save(): Promise<File> {
    const settings = JSON.stringify(this.settings ?? null);
    const work = await this.#channel.call("saveWork", [this.#handle, this.#mirror.files, settings]);
    return new File([work], "work.cmmh", { type: "application/octet-stream" });
  }

  /** Frees the workspace now, rather than when it is collected. {@link saved} still works. */
  close(): void {
    this.#channel.release(this.#handle);
  }

  async #edit<T>(name: string, ...args: unknown[]): Promise<T> {
    return this.#accept(await this.#channel.call("edit", [this.#handle, name, args])) as T;
  }

  #accept<T>({ value, update }: { value: T; update: Update }): T {
    this.#mirror.apply(update);
    for (const listener of [...this.#listeners]) {
      try {
        listener(this.state);
      } catch (thrown) {
        // The edit has been made, so its promise must not reject.
        reportError(thrown);
      }
    }
    return value;
  }
}

/** Not by `instanceof`, which fails for a file from another frame. */
function isBlob(value: unknown): value is Blob {
  return "arrayBuffer" in Object(value);
}

/**
 * An empty workspace, or one opened from what {@link Workspace.save} or {@link Workspace.saved}
 * gave.
 *
 * ```js
 * const work = await createWorkspace(segmenter);
 * const picture = await work.add(file);
 * const session = await segmenter.open(file);
 * await work.select(picture, session, { tool: "click", points: [[300, 200]] });
 * await work.grow(picture);
 * const cutout = await work.exportSelection(picture, "cutout", { crop: true });
 * ```
 */
export async function createWorkspace(
  segmenter: Segmenter,
  from?: Blob | SavedWork,
): Promise<Workspace> {
  const { channel } = segmenter;
  const saved = isBlob(from) ? await channel.call("readWork", [from]) : from;
  const mirror = new Mirror();
  const handle = await channel.hold("openWorkspace", () => [mirror.saved() ?? saved]);
  for (const { id, name, file } of saved?.pictures ?? []) {
    if (!isBlob(file)) throw new CmmhError("bad-file", `the saved work lacks the file of ${name}`);
    mirror.files.set(id, file);
  }
  mirror.apply(await channel.call("workUpdate", [handle]));
  return Object.assign(new Workspace(segmenter, handle, mirror), { settings: saved?.settings });
}
