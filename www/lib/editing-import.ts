// Sorting the files of an import into pictures and annotations.

import { blob, list } from "./arguments.js";
import type { Channel } from "./channel.js";
import { areEqual } from "./editing-files.js";
import type { WorkPicture } from "./editing-types.js";
import { CmmhError } from "./errors.js";

/** @internal A file, with the folders that it lay in. */
export interface Placed {
  path: string;
  file: Blob;
  isPicture: boolean;
}

/** @internal The given files, with each ZIP replaced by the pictures and annotations in it. */
export async function unpacked(channel: Channel, given: File | readonly File[]): Promise<Placed[]> {
  const placed: Placed[] = [];
  for (const file of list(Array.isArray(given) ? given : [given as File], "the files")) {
    const { name, webkitRelativePath } = blob(file, "a file of annotations") as Partial<File>;
    if (!name) throw new CmmhError("bad-input", "annotations must be a File, which has a name");
    if (/\.zip$/i.test(name))
      for (const one of await channel.call("unpack", [file])) placed.push(one);
    else placed.push({ path: webkitRelativePath || name, file, isPicture: false });
  }
  return placed;
}

/** @internal */
export const nameIn = (path: string) => path.replace(/.*[/\\]/, "");

/** @internal The id of a picture that has this file's name and content, if there is one. */
export async function twinOf({ path, file }: Placed, pictures: readonly WorkPicture[]) {
  for (const own of pictures) {
    if (nameIn(own.name) === nameIn(path) && (await areEqual(own.file, file))) return own.id;
  }
}
