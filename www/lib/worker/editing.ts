// The calls behind `Workspace` and `exportResult`.

import type { Update } from "../editing-state.js";
import type { Gesture, SavedPicture, SavedWork, SelectionMode } from "../editing-types.js";
import { explain } from "../errors.js";
import type { Encoded } from "../export.js";
import type { WasmSession, WasmWorkspace } from "../generated/threads/cmmh.js";
import type { Options } from "../options.js";
import type { Regions } from "../results.js";
import type { Snapshot } from "../source.js";
import { readFile } from "./picture.js";
import { inSlices, prepare, using, wasm } from "./runtime.js";

/** The magic string, length and checksum at the start of a file of saved work. */
const PREAMBLE_BYTES = 16;

type Files = Map<number, Blob>;
type Manifest = Omit<SavedWork, "pictures"> & { pictures: (SavedPicture & { bytes: number })[] };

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

export function workUpdate(work: WasmWorkspace): Update {
  return work.update() as Update;
}

function edited<T>(work: WasmWorkspace, value: T): { value: T; update: Update } {
  return { value, update: workUpdate(work) };
}

export function edit(work: WasmWorkspace, name: string, args: unknown[]) {
  return edited(work, work.edit(name, args));
}

export async function addPicture(work: WasmWorkspace, picture: Snapshot, name: string) {
  if (picture instanceof Blob) return edited(work, work.addFile(name, await readFile(picture)));
  return edited(work, work.addSized(name, picture.width, picture.height));
}

export function mergeWork(work: WasmWorkspace, saved: SavedWork) {
  return edited(work, Array.from(work.merge(openWorkspace(saved))));
}

export async function select(
  work: WasmWorkspace,
  session: WasmSession,
  options: Options,
  picture: number,
  gesture: Gesture | undefined,
  mode: SelectionMode,
) {
  await prepare(options);
  work.select(session, options, picture, gesture?.tool, gesture?.points, mode);
  return edited(work, undefined);
}

export async function prepareWork(work: WasmWorkspace, session: WasmSession, options: Options) {
  await prepare(options);
  await inSlices(() => work.prepare(session, options));
}

export async function correctedLabels(
  work: WasmWorkspace,
  session: WasmSession,
  options: Options,
  picture: number,
): Promise<Regions> {
  await prepare(options);
  return inSlices(() => work.correctedLabels(session, options, picture) as Regions);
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
  for (const { bytes, ...picture } of manifest.pictures) {
    // A copy, not a slice: slices stop being readable when the user saves over this file.
    const copy = (await readFile(file.slice(end, (end += bytes)))) as Uint8Array<ArrayBuffer>;
    pictures.push({ ...picture, file: new File([copy], picture.name) });
  }
  return { ...manifest, pictures, settings: manifest.settings ?? undefined };
}

export function exportSelection(
  work: WasmWorkspace,
  picture: number,
  format: string,
  crop: boolean,
  session?: WasmSession,
): Encoded {
  if (format === "cutout" && session) return work.exportCutout(picture, session, crop) as Encoded;
  return work.exportMask(picture, format, crop) as Encoded;
}

export function exportObjects(work: WasmWorkspace, picture: number, format: string): Encoded {
  return work.exportObjects(picture, format) as Encoded;
}

export function exportAll(work: WasmWorkspace, files: Files): Promise<Blob> {
  const chunks: BlobPart[] = [];
  return using(new wasm.WasmArchive(work, chunks), async (archive) => {
    for (const id of work.order()) {
      archive.add(work, id, await readFile(files.get(id)!));
      // A browser can move a blob to disk, but not an array.
      chunks.push(new Blob(chunks.splice(0)));
    }
    archive.finish();
    return new Blob(chunks);
  });
}

export async function exportResult(
  session: WasmSession,
  options: Options,
  format: string,
  name: string,
): Promise<Encoded> {
  await prepare(options);
  return inSlices(() => session.exportResult(options, format, name) as Encoded);
}
