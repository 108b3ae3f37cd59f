// The work in IndexedDB. Each picture file is stored once, under a key of its own, so that an edit
// writes only the masks.

import type { SavedPicture, SavedWork } from "cmmh";
import { createStore, delMany, get, getMany, keys, set, setMany } from "idb-keyval";

interface StoredWork extends Omit<SavedWork, "pictures"> {
  pictures: (Omit<SavedPicture, "file"> & { file: string })[];
}

const WORK = "work";
const FILE_PREFIX = "file:";

const store = createStore("cmmh", "page");
const fileKeys = new WeakMap<Blob, string>();
/** The files of the work as this tab last saw it. Using them again keeps its picture open. */
let known = new Map<string, Blob>();

function keyOf(file: Blob): string {
  const key = fileKeys.get(file) ?? FILE_PREFIX + crypto.getRandomValues(new Uint32Array(4)).join();
  fileKeys.set(file, key);
  return key;
}

export async function storeWork(work: SavedWork): Promise<void> {
  const present = new Set(await keys<string>(store));
  const files = new Map(work.pictures.map(({ file }) => [keyOf(file), file]));
  const pictures = work.pictures.map((picture) => ({ ...picture, file: keyOf(picture.file) }));
  known = files;
  const newFiles = [...files].filter(([key]) => !present.has(key));
  // One transaction, so the work never names a file that is missing.
  await setMany([...newFiles, [WORK, { ...work, pictures } satisfies StoredWork]], store);
  await delMany(
    [...present].filter((key) => key.startsWith(FILE_PREFIX) && !files.has(key)),
    store,
  );
}

export async function storedWork(): Promise<SavedWork | undefined> {
  const work = await get<StoredWork>(WORK, store);
  if (!work) return undefined;
  const files = await getMany<Blob>(
    work.pictures.map(({ file }) => file),
    store,
  );
  const pictures = work.pictures.map((picture, index) => {
    const file = known.get(picture.file) ?? files[index];
    if (!file) throw new Error(`the file of ${picture.name} is missing`);
    fileKeys.set(file, picture.file);
    return { ...picture, file };
  });
  known = new Map(pictures.map(({ file }) => [keyOf(file), file]));
  return { ...work, pictures };
}

/** Any other value that outlasts a reload. */
export function slot<T>(key: string) {
  return { read: () => get<T>(key, store), write: (value: T) => set(key, value, store) };
}
