import {
  channelOf,
  controlOf,
  handleOf,
  isBlob,
  list,
  object,
  only,
  splitOptions,
} from "./arguments.js";
import type { Channel, Handle } from "./channel.js";
import { copyFile, matches, withFiles } from "./editing-files.js";
import { nameIn, twinOf, unpacked } from "./editing-import.js";
import { Mirror } from "./editing-state.js";
import type {
  BrushStroke,
  ClassColour,
  Click,
  CutoutOptions,
  CutoutView,
  Gesture,
  ImportReport,
  Layout,
  Point,
  SavedWork,
  SelectionMode,
  Shape,
  WorkPicture,
  WorkState,
} from "./editing-types.js";
import { CmmhError, explain, messageOf } from "./errors.js";
import { fileOf } from "./export.js";
import { formatSpecs, type ObjectsFormat, type SelectionFormat } from "./generated/declarations.js";
import type { WasmSession, WasmWorkspace } from "./generated/threads/cmmh.js";
import type { Edit, Encoded, Update } from "./generated/types.js";
import type { Control, Options, SegmentOptions } from "./options.js";
import type { ObjectCosts, Regions } from "./results.js";
import type { Segmenter } from "./segmenter.js";
import type { Session, ViewOptions } from "./session.js";
import { type Source, withSnapshot } from "./source.js";

const GESTURE_KEYS = ["tool", "points", "view", "protect"] as const;
const CUTOUT_KEYS = ["edge", "crop", "padding", "background"] as const;

/** Where no option is given, those that the session last ran. */
function optionsFor(session: Session, given: SegmentOptions | undefined): [Options, Control] {
  const [options, control] = splitOptions(given);
  return [Object.keys(options).length > 0 ? options : session?.lastOptions, control];
}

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
  #lastAdded?: Promise<number>;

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

  /**
   * Adds a copy of a picture file and gives its id. Only its header is checked. This is not a step
   * of undo.
   */
  async add(file: Blob, name?: string): Promise<number> {
    // Copying takes longer for some files than for others, and ids should follow the calls.
    const copying = copyFile(file, name);
    const adding = Promise.allSettled([copying, this.#lastAdded]).then(async () => {
      const copy = await copying;
      return withSnapshot(copy, undefined, async (snapshot) => {
        const added = await this.#channel.call("addPicture", [this.#handle, snapshot, copy.name]);
        this.#mirror.files.set(added.value, copy);
        return this.#accept(added);
      });
    });
    return (this.#lastAdded = adding);
  }

  /** @internal Adds an open picture that has no file, so the work cannot be saved. */
  static async addOpen(work: Workspace, { width, height }: Session): Promise<number> {
    const added = await work.#channel.call("addSized", [work.#handle, "picture", width, height]);
    return work.#accept(added);
  }

  /**
   * Adds the work from {@link save} or {@link saved} to this, as one step of undo. Classes of the
   * same name become one. So do pictures of the same name and content, which gain the objects that
   * they lack. It gives the ids that the saved pictures have here, and the saved {@link settings}.
   */
  async open(from: Blob | SavedWork): Promise<{ pictures: number[]; settings: unknown }> {
    const saved = await savedWork(this.#channel, from);
    const same = await matches(saved, this.state.pictures);
    const merged = await this.#channel.call("mergeWork", [this.#handle, saved, same]);
    merged.value.forEach((id, index) => this.#mirror.offerFile(id, saved.pictures[index]!.file));
    return { pictures: this.#accept(merged), settings: saved.settings };
  }

  /**
   * Adds the objects and classes in COCO files, YOLO labels and label PNGs to the pictures that they
   * are named after, as one step of undo. A ZIP may hold any of these, and its pictures are added
   * too unless they are here already.
   */
  async import(files: File | readonly File[]): Promise<ImportReport> {
    const placed = await unpacked(this.#channel, files);
    const [pictures, unreadable] = [new Map<number, string>(), [] as string[]];
    const present = this.state.pictures;
    for (const one of placed.filter(({ isPicture }) => isPicture)) {
      try {
        const id = (await twinOf(one, present)) ?? (await this.add(one.file, nameIn(one.path)));
        pictures.set(id, one.path);
      } catch (thrown) {
        unreadable.push(`${one.path} was not used: ${messageOf(thrown)}.`);
      }
    }
    const annotations = placed.filter(({ isPicture }) => !isPicture);
    const imported = this.#channel.call("importFiles", [this.#handle, annotations, pictures]);
    const { objects, ...report } = this.#accept(await imported);
    const all = [...new Set([...pictures.keys(), ...report.pictures])];
    return { pictures: all, objects, unmatched: [...unreadable, ...report.unmatched] };
  }

  /**
   * Takes over the pictures, objects and classes of a later copy of this work, such as another tab
   * has stored. A selection that was made here stays, and so does the history: undo passes over any
   * step that would take back the other copy's work.
   *
   * Pictures that are the very records that {@link saved} gives here cost nothing.
   */
  async sync(later: SavedWork): Promise<void> {
    const { pictures } = withFiles(later);
    const own = new Set(this.saved().pictures);
    const changed = { ...later, pictures: pictures.filter((picture) => !own.has(picture)) };
    const unchanged = pictures.filter((picture) => own.has(picture)).map(({ id }) => id);
    const synced = await this.#channel.call("syncWork", [this.#handle, changed, unchanged]);
    for (const { id, file } of changed.pictures) this.#mirror.offerFile(id, file);
    this.#accept(synced);
  }

  /** Removes a picture and the work on it. */
  remove(picture: number): Promise<void> {
    return this.#edit({ removePicture: { picture } });
  }

  /**
   * Does now what the first {@link select} on a result would have to: fitting the hypotheses to the
   * full-size picture, which takes about as long as segmenting it, and having the network look at
   * it. Call it while the user aims.
   */
  async prepare(session: Session, options?: SegmentOptions): Promise<void> {
    const [settings, control] = optionsFor(session, options);
    return this.#channel.call(
      "prepareWork",
      [this.#handle, this.#handleOf(session), settings],
      control,
    );
  }

  /**
   * Selects an object in the picture that `session` holds, or segments of its result. That is the
   * result for the options that the session last ran, unless `options` gives others.
   */
  async select(
    picture: number,
    session: Session,
    gesture: Gesture,
    mode: SelectionMode = "replace",
    options?: Options,
  ): Promise<void> {
    // No signal: an edit that ran on after its call was given up would go unreported.
    const [settings] = optionsFor(session, options);
    only(gesture, GESTURE_KEYS, "a gesture");
    const args = [this.#handle, this.#handleOf(session), settings, picture, gesture, mode] as const;
    this.#accept(await this.#channel.call("select", [...args]));
  }

  /**
   * The selection that {@link select} would give. It changes nothing, and without a `picture` it
   * starts from no work. A `quick` preview of an object does not zoom in on it, so it is rougher
   * but keeps up with a moving pointer.
   */
  async preview(
    picture: number | undefined,
    session: Session,
    gesture: Gesture,
    mode: SelectionMode = "replace",
    options?: SegmentOptions & { quick?: boolean },
  ): Promise<Shape> {
    const { quick = false, ...rest } = object(options, "the options");
    const [settings, control] = optionsFor(session, rest);
    only(gesture, GESTURE_KEYS, "a gesture");
    const args = [this.#handle, this.#handleOf(session), settings, picture, gesture, mode] as const;
    return this.#channel.call("preview", [...args, Boolean(quick)], control);
  }

  /**
   * The network's data term for some clicks, to show how they work. It changes nothing. A selection
   * also zooms in, and keeps corrections local.
   */
  async objectCosts(
    session: Session,
    clicks: readonly Click[],
    options?: SegmentOptions,
  ): Promise<ObjectCosts> {
    const [settings, control] = optionsFor(session, options);
    const args = [this.#handle, this.#handleOf(session), settings] as const;
    return this.#channel.call("objectCosts", [...args, [...list(clicks, "the clicks")]], control);
  }

  /** Selects what the other prompts give without the one at `index` in the picture's `clicks`. */
  async removeClick(
    picture: number,
    session: Session,
    index: number,
    options?: Options,
  ): Promise<void> {
    const [settings] = optionsFor(session, options);
    const args = [this.#handle, this.#handleOf(session), settings, picture, index] as const;
    this.#accept(await this.#channel.call("removeClick", [...args]));
  }

  /** Moves the last gesture on to the next larger object, or choice among the hypotheses. */
  grow(picture: number): Promise<void> {
    return this.#edit({ grow: { picture } });
  }

  /** Moves it to the next smaller one. */
  shrink(picture: number): Promise<void> {
    return this.#edit({ shrink: { picture } });
  }

  async brush(picture: number, stroke: BrushStroke, mode: SelectionMode = "add"): Promise<void> {
    only(stroke, ["points", "radius"], "a stroke");
    return this.#edit({ brush: { picture, stroke, mode } });
  }

  /**
   * Marks the pixels under the brush as doubtful, so that a cut-out looks there for fronds, spokes and
   * stray hair, and for gaps between them. The marks are kept with the object, and change no mask.
   */
  async refine(picture: number, stroke: BrushStroke, mode: SelectionMode = "add"): Promise<void> {
    only(stroke, ["points", "radius"], "a stroke");
    return this.#edit({ refine: { picture, stroke, mode } });
  }

  /**
   * Selects what a mask of the picture's size shows: its opaque pixels if some are transparent, and
   * otherwise its light ones.
   */
  async selectMask(picture: number, mask: Source, mode: SelectionMode = "replace"): Promise<void> {
    return withSnapshot(mask, undefined, async (snapshot) =>
      this.#accept(await this.#channel.call("selectMask", [this.#handle, picture, snapshot, mode])),
    );
  }

  /** Selects exactly the pixels whose middles lie in a polygon. */
  polygon(picture: number, corners: readonly Point[], mode: SelectionMode = "add"): Promise<void> {
    return this.#edit({ polygon: { picture, corners, mode } });
  }

  /** Also selects all that the selection encloses. */
  fillHoles(picture: number): Promise<void> {
    return this.#edit({ fillHoles: { picture } });
  }

  /** Drops each piece of the selection that is under a twentieth of the largest. */
  removeSpecks(picture: number): Promise<void> {
    return this.#edit({ removeSpecks: { picture } });
  }

  /** Selects what was not selected. */
  invert(picture: number): Promise<void> {
    return this.#edit({ invert: { picture } });
  }

  /** Selects nothing. */
  clear(picture: number): Promise<void> {
    return this.#edit({ clear: { picture } });
  }

  /** Turns the selection into a new object, and gives its id. */
  keep(picture: number, objectClass: number | null = null): Promise<number> {
    return this.#edit({ keep: { picture, class: objectClass } });
  }

  /** Selects an object's pixels: to export it, to correct it, or to combine it with others. */
  selectObject(object: number, mode: SelectionMode = "replace"): Promise<void> {
    return this.#edit({ selectObject: { object, mode } });
  }

  /**
   * Selects an object's pixels in order to correct them. Its picture's `correcting` then names it,
   * until the selection is kept, emptied or replaced.
   */
  correct(object: number): Promise<void> {
    return this.#edit({ correct: { object } });
  }

  /** Turns the selection into an object's new shape. The object keeps its id and class. */
  reshape(object: number): Promise<void> {
    return this.#edit({ reshape: { object } });
  }

  classify(object: number, objectClass: number | null): Promise<void> {
    return this.#edit({ classify: { object, class: objectClass } });
  }

  removeObject(object: number): Promise<void> {
    return this.#edit({ removeObject: { object } });
  }

  /** The id of the class with this name, which is added if it is new. */
  addClass(name: string): Promise<number> {
    return this.#edit({ addClass: { name } });
  }

  /** Gives a class another name. If some class has that name, the two become that one. */
  renameClass(objectClass: number, name: string): Promise<void> {
    return this.#edit({ renameClass: { class: objectClass, name } });
  }

  recolourClass(objectClass: number, colour: ClassColour): Promise<void> {
    return this.#edit({ recolourClass: { class: objectClass, colour } });
  }

  /** Removes a class. Its objects stay, with none. */
  removeClass(objectClass: number): Promise<void> {
    return this.#edit({ removeClass: { class: objectClass } });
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
   * The selection as a `mask` or a `cutout` PNG, at full size. A cut-out needs the photograph:
   * `session` saves decoding it again.
   */
  async exportSelection(
    picture: number,
    format: SelectionFormat,
    options?: CutoutOptions & { session?: Session },
  ): Promise<File> {
    const { session, ...given } = only(options, [...CUTOUT_KEYS, "session"], "an export's options");
    const settings = { ...given, crop: Boolean(given.crop) };
    return this.#export(picture, format, session, (opened) => {
      const header = opened ? undefined : this.picture(picture).file;
      const args = [this.#handle, picture, format, settings, opened, header] as const;
      return this.#channel.call("exportSelection", [...args]);
    });
  }

  /**
   * The selection's cut-out as pixels to show: all of it, or the part in `box`, shrunk to fit
   * `maxSide`. Further views of it and its export need not work it out again.
   */
  async viewCutout(
    picture: number,
    session: Session,
    options?: Pick<CutoutOptions, "edge"> & ViewOptions,
  ): Promise<CutoutView> {
    const { edge, box, maxSide = 4096, ...control } = object(options, "the options");
    const args = [this.#handle, picture, this.#handleOf(session), { edge }, box, maxSide] as const;
    return this.#channel.call("viewCutout", [...args], controlOf(control));
  }

  /**
   * One picture's objects. In a label map each has its id, and later ones cover earlier ones. `csv`
   * needs the photograph: `session` saves decoding it again.
   */
  async exportObjects(
    picture: number,
    format: ObjectsFormat,
    options?: { session?: Session },
  ): Promise<File> {
    const { session } = only(options, ["session"], "an export's options");
    return this.#export(picture, format, session, (opened) =>
      this.#channel.call("exportObjects", [this.#handle, picture, format, opened]),
    );
  }

  /** One ZIP of all pictures, upright, with their objects as COCO, YOLO or maps of classes. */
  async exportAll(layout: Layout = "coco"): Promise<File> {
    const zip = await this.#channel.call("exportAll", [this.#handle, this.#mirror.files, layout]);
    return new File([zip], "objects.zip", { type: "application/zip" });
  }

  /** The result as the user has corrected it: each object is one segment, laid over the others. */
  async correctedLabels(
    picture: number,
    session: Session,
    options?: SegmentOptions,
  ): Promise<Regions> {
    const [settings, control] = optionsFor(session, options);
    const args = [this.#handle, this.#handleOf(session), settings, picture] as const;
    return this.#channel.call("correctedLabels", [...args], control);
  }

  /** The work as plain data for {@link createWorkspace}. It is cheap enough for every edit. */
  saved(): SavedWork {
    return { ...this.#mirror.saved()!, settings: this.settings };
  }

  /** The work and its pictures as one file for {@link createWorkspace}. */
  async save(): Promise<File> {
    let settings: string;
    try {
      settings = JSON.stringify(this.settings) ?? "null";
    } catch (thrown) {
      throw explain(thrown, "bad-input", "the settings are not a JSON value that can be saved");
    }
    const work = await this.#channel.call("saveWork", [this.#handle, this.#mirror.files, settings]);
    return new File([work], "work.cmmh", { type: "application/octet-stream" });
  }

  /** Frees the workspace now, rather than when it is collected. {@link saved} still works. */
  close(): void {
    this.#channel.release(this.#handle);
  }

  /** Runs an export, with a session on the picture if there is one or if the format needs one. */
  async #export(
    picture: number,
    format: string,
    session: Session | undefined,
    encode: (session?: Handle<WasmSession>) => Promise<Encoded>,
  ): Promise<File> {
    const { name, file } = this.picture(picture);
    const needsPixels = formatSpecs.some((spec) => spec.name === format && spec.needsPixels);
    const opened = !session && needsPixels ? await this.#segmenter.open(file) : undefined;
    try {
      return fileOf(await encode(session ? this.#handleOf(session) : opened?.handle), name);
    } finally {
      opened?.close();
    }
  }

  #handleOf(session: Session): Handle<WasmSession> {
    return handleOf(session, "session", this.#channel);
  }

  async #edit<T extends number | undefined | void>(edit: Edit): Promise<T> {
    return this.#accept(await this.#channel.call("edit", [this.#handle, edit])) as T;
  }

  #accept<T>({ value, update }: { value: T; update: Update }): T {
    this.#mirror.apply(update);
    for (const listener of [...this.#listeners]) {
      try {
        listener(this.state);
      } catch (thrown) {
        // The edit has been made, so its promise must not reject.
        (globalThis.reportError ?? console.error)(thrown);
      }
    }
    return value;
  }
}

function savedWork(channel: Channel, from: Blob | SavedWork): Promise<SavedWork> | SavedWork {
  return isBlob(from) ? channel.call("readWork", [from]) : withFiles(from);
}

/**
 * An empty workspace, or one opened from what {@link Workspace.save} or {@link Workspace.saved}
 * gave.
 *
 * ```js
 * const work = await createWorkspace(segmenter);
 * const picture = await work.add(file);
 * const session = await segmenter.open(file);
 * await work.select(picture, session, { tool: "object", points: [[300, 200]] });
 * await work.select(picture, session, { tool: "object", points: [[340, 90]] }, "subtract");
 * const cutout = await work.exportSelection(picture, "cutout", { crop: true });
 * ```
 */
export async function createWorkspace(
  segmenter: Segmenter,
  from?: Blob | SavedWork,
): Promise<Workspace> {
  const channel = channelOf(segmenter);
  const saved = from === undefined || from === null ? undefined : await savedWork(channel, from);
  const mirror = new Mirror();
  const handle = await channel.hold("openWorkspace", () => [mirror.saved() ?? saved]);
  for (const { id, file } of saved?.pictures ?? []) mirror.files.set(id, file);
  mirror.apply(await channel.call("workUpdate", [handle]));
  return Object.assign(new Workspace(segmenter, handle, mirror), { settings: saved?.settings });
}
