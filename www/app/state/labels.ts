// Label files to score against, for each picture.

import { signal } from "@preact/signals";
import { createTruth } from "cmmh";

import { attempt } from "./notices";
import type { Entry, PictureKey } from "./pictures";
import { sampleFile } from "./samples";
import { segmenter } from "./segmenter";
import { slot } from "./storage";

type LabelFiles = ReadonlyMap<PictureKey, Blob[]>;

const stored = slot<LabelFiles>("labels");

export const labelFiles = signal<LabelFiles>(new Map());

// If storage cannot be read at all, restoring the work says so.
const restored = stored.read().then(
  (files) => files && (labelFiles.value = files),
  () => {},
);

async function change(how: (files: Map<PictureKey, Blob[]>) => void): Promise<void> {
  await restored;
  // Another tab may have stored some since.
  const files = new Map([...((await stored.read().catch(() => [])) ?? []), ...labelFiles.value]);
  how(files);
  labelFiles.value = files;
  await attempt(() => stored.write(files), "This browser could not keep the labels");
}

/** Gives a picture its labels, if they can be read and are of its size. */
export async function setLabels(
  { key, name, sample, inWork }: Entry,
  files: File[],
): Promise<void> {
  const started = await segmenter;
  const sizeOf = async () => {
    const session = await started.open(await sampleFile(sample?.file ?? name));
    session.close();
    return session;
  };
  const picture = inWork ?? (await sizeOf());
  const truth = await createTruth(started, files);
  truth.close();
  if (truth.width !== picture.width || truth.height !== picture.height) {
    const [theirs, its] = [truth, picture].map(({ width, height }) => `${width} × ${height}`);
    throw new Error(`the labels are ${theirs}, but ${name} is ${its}`);
  }
  await change((all) => all.set(key, files));
}

export function removeLabels(key: PictureKey): Promise<void> {
  return change((all) => all.delete(key));
}

/** For when the work is emptied, since new pictures then get the same ids. */
export function removeAllLabels(): Promise<void> {
  return change((all) => all.clear());
}
