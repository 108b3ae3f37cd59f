// The files of a workspace's pictures.

import { blob } from "./arguments.js";
import type { SavedWork, WorkPicture } from "./editing-types.js";
import { CmmhError } from "./errors.js";
import { bytesOf } from "./source.js";

/** A `File` from disk stops being readable once it is renamed, moved or changed. A copy does not. */
export async function copyFile(file: Blob, name = (file as Partial<File>)?.name): Promise<File> {
  return new File([await bytesOf(blob(file, "a file"))], String(name ?? "picture"), {
    type: file.type,
  });
}

/** @internal */
export async function areEqual(a: Blob, b: Blob): Promise<boolean> {
  if (a.size !== b.size) return false;
  const [first, second] = [new Uint8Array(await bytesOf(a)), new Uint8Array(await bytesOf(b))];
  for (let i = 0; i < first.length; i++) if (first[i] !== second[i]) return false;
  return true;
}

/** Pairs the id of each saved picture with that of a present one of the same name and content. */
export async function matches(saved: SavedWork, present: readonly WorkPicture[]) {
  const [pairs, free] = [[] as [number, number][], new Set(present)];
  for (const { id, name, file } of saved.pictures) {
    for (const own of free) {
      if (own.name !== name || !(await areEqual(own.file, file))) continue;
      pairs.push([id, own.id]);
      free.delete(own);
      break;
    }
  }
  return pairs;
}

/** Plain data from a caller, if it has a file for each picture. The crate checks the rest. */
export function withFiles(saved: SavedWork): SavedWork {
  try {
    saved.pictures.forEach(({ name, file }) => blob(file, `the file of ${name}`));
    return saved;
  } catch (cause) {
    const message = "saved work must be a File, a Blob, or what `saved` gave, with every file";
    throw new CmmhError("bad-file", message, { cause });
  }
}
