// The calls behind `Workspace` and `exportResult`.

import type { SavedWork } from "../editing-types.js";
import type { Placed } from "../editing-import.js";
import { explain } from "../errors.js";
import type { WasmSession, WasmWorkspace } from "../generated/threads/cmmh.js";
import type {
  Click,
  CutoutOptions,
  Edit,
  Format,
  Gesture,
  Layout,
  Manifest,
  Mode,
} from "../generated/types.js";
import type { Options } from "../options.js";
import type { Box } from "../results.js";
import type { Snapshot } from "../source.js";
import { pictureOf, readFile } from "./picture.js";
import { compute, using, wasm } from "./runtime.js";

/** The magic string, length and checksum at the start of a file of saved work. */
const PREAMBLE_BYTES = 16;

type Files = Map<number, Blob>;

export function openWorkspace(saved?: SavedWork): WasmWorkspace {
  let manifest: string | undefined;
  try {
    // The crate reads no settings, and a `file` becomes an empty object, which it ignores.
    manifest = saved ? JSON.stringify({ ...saved, settings: null }) : undefined;
  } catch (thrown) {
    throw explain(thrown, "bad-file", "the saved work is damaged");
  }
  return new wasm.WasmWorkspace(manifest);
}

export function workUpdate(work: WasmWorkspace) {
  return work.update();
}

function edited<T>(work: WasmWorkspace, value: T) {
  return { value, update: work.update() };
}

export function edit(work: WasmWorkspace, edit: Edit) {
  return edited(work, work.edit(edit));
}

export async function addPicture(work: WasmWorkspace, picture: Snapshot, name: string) {
  if (picture instanceof Blob) return edited(work, work.addFile(name, await readFile(picture)));
  return addSized(work, name, picture.width, picture.height);
}

export function addSized(work: WasmWorkspace, name: string, width: number, height: number) {
  return edited(work, work.addSized(name, width, height));
}

export function mergeWork(work: WasmWorkspace, saved: SavedWork, same: [number, number][]) {
  return edited(work, [...work.merge(openWorkspace(saved), Uint32Array.from(same.flat()))]);
}

export function syncWork(work: WasmWorkspace, later: SavedWork, unchanged: number[]) {
  return edited(work, work.sync(openWorkspace(later), Uint32Array.from(unchanged)));
}

export async function select(
  work: WasmWorkspace,
  session: WasmSession,
  options: Options,
  picture: number,
  gesture: Gesture,
  mode: Mode,
) {
  await compute(() => work.select(session, options, picture, gesture, mode));
  return edited(work, undefined);
}

export async function selectMask(work: WasmWorkspace, picture: number, mask: Snapshot, mode: Mode) {
  return edited(work, work.selectMask(picture, await pictureOf(mask), mode));
}

export function preview(
  work: WasmWorkspace,
  session: WasmSession,
  options: Options,
  picture: number | undefined,
  gesture: Gesture,
  mode: Mode,
  quick: boolean,
) {
  return compute(() => work.preview(session, options, picture, gesture, mode, quick));
}

export async function removeClick(
  work: WasmWorkspace,
  session: WasmSession,
  options: Options,
  picture: number,
  index: number,
) {
  await compute(() => work.removeClick(session, options, picture, index));
  return edited(work, undefined);
}

export function objectCosts(
  work: WasmWorkspace,
  session: WasmSession,
  options: Options,
  clicks: Click[],
) {
  return compute(() => work.objectCosts(session, options, clicks));
}

export function prepareWork(work: WasmWorkspace, session: WasmSession, options: Options) {
  return compute(() => work.prepare(session, options));
}

export function correctedLabels(
  work: WasmWorkspace,
  session: WasmSession,
  options: Options,
  picture: number,
) {
  return compute(() => work.correctedLabels(session, options, picture));
}

export function saveWork(work: WasmWorkspace, files: Files, settings: string): Blob {
  const pictures = Array.from(work.order(), (id) => files.get(id)!);
  const lengths = Uint32Array.from(pictures, (file) => file.size);
  return new Blob([work.save(lengths, settings) as Uint8Array<ArrayBuffer>, ...pictures]);
}

export async function readWork(file: Blob): Promise<SavedWork> {
  let end = wasm.workHeadLength(await readFile(file.slice(0, PREAMBLE_BYTES)));
  const json = wasm.checkWork(await readFile(file.slice(0, end)), file.size);
  const manifest = JSON.parse(new TextDecoder().decode(json)) as Manifest;
  const pictures = [];
  for (const { bytes = 0, ...picture } of manifest.pictures) {
    // A copy, not a slice: slices stop being readable when the user saves over this file.
    const copy = (await readFile(file.slice(end, (end += bytes)))) as Uint8Array<ArrayBuffer>;
    pictures.push({ ...picture, file: new File([copy], picture.name) });
  }
  return { ...manifest, pictures, settings: manifest.settings ?? undefined };
}

/** Without a session, the picture's file gives the resolution. */
export async function exportSelection(
  work: WasmWorkspace,
  picture: number,
  format: Format,
  options: CutoutOptions,
  session: WasmSession | undefined,
  file: Blob | undefined,
) {
  if (session) return work.exportSelection(picture, format, options, session);
  return work.exportMask(picture, format, options, await readFile(file!));
}

export function viewCutout(
  work: WasmWorkspace,
  picture: number,
  session: WasmSession,
  options: CutoutOptions,
  box: Box | undefined,
  maxSide: number,
) {
  return work.viewCutout(picture, session, options, box, maxSide);
}

export function exportResult(session: WasmSession, options: Options, format: Format, name: string) {
  return compute(() => session.exportResult(options, format, name));
}

export function exportObjects(
  work: WasmWorkspace,
  picture: number,
  format: Format,
  session: WasmSession | undefined,
) {
  return session
    ? work.measureObjects(picture, format, session)
    : work.exportObjects(picture, format);
}

export async function unpack(zip: Blob): Promise<Placed[]> {
  return using(new wasm.WasmUnpacker(await readFile(zip)), (unpacker) => {
    const placed = [];
    for (let next; (next = unpacker.nextFile());) {
      const { bytes, ...rest } = next;
      placed.push({ ...rest, file: new Blob([bytes as Uint8Array<ArrayBuffer>]) });
    }
    return placed;
  });
}

/** `pictures` has the path of each picture that came with the files, by its id. */
export async function importFiles(
  work: WasmWorkspace,
  files: Placed[],
  pictures: Map<number, string>,
) {
  const contents = await Promise.all(files.map(({ file }) => readFile(file)));
  const paths = files.map(({ path }) => path);
  const ids = Uint32Array.from(pictures.keys());
  return edited(work, work.importFiles(paths, contents, ids, [...pictures.values()]));
}

export function exportAll(work: WasmWorkspace, files: Files, layout: Layout): Promise<Blob> {
  const chunks: BlobPart[] = [];
  return using(new wasm.WasmArchive(work, chunks, layout), async (archive) => {
    for (const id of work.order()) {
      archive.add(work, id, await readFile(files.get(id)!));
      // A browser can move a blob to disk, but not an array.
      chunks.push(new Blob(chunks.splice(0)));
    }
    archive.finish();
    return new Blob(chunks);
  });
}
