// Layout 1 of the database: all the work under the key `work`, each picture's file under a key of
// its own, and every picture's label files under `labels`.

import type { SavedPicture, SavedWork } from "cmmh";
import { getMany } from "idb-keyval";

import { database } from "./storage";

interface StoredWork extends Omit<SavedWork, "pictures"> {
  pictures: (Omit<SavedPicture, "file"> & { file: string })[];
}

export interface Legacy {
  work?: SavedWork;
  /** By a sample's name or a picture's id. */
  labels: ReadonlyMap<string | number, Blob[]>;
  /** Where all this lies. */
  keys: string[];
}

/** What layout 1 holds, if anything. A tab of that version may write it again at any time. */
export async function readLegacy(): Promise<Legacy | undefined> {
  const [stored, labels] = await getMany(["work", "labels"], database);
  if (!stored && !labels) return undefined;
  const fileKeys = (stored as StoredWork | undefined)?.pictures.map(({ file }) => file) ?? [];
  const files = await getMany<Blob | undefined>(fileKeys, database);
  // A file that has gone missing is no reason to lose its objects, or the other pictures.
  const withFile = (picture: StoredWork["pictures"][number], index: number) => ({
    ...picture,
    file: files[index] ?? new Blob([]),
  });
  return {
    work: stored && { ...stored, pictures: stored.pictures.map(withFile) },
    labels: labels ?? new Map(),
    keys: ["work", "labels", ...fileKeys],
  };
}
