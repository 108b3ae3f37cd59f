// The user's own labelled pictures, for the tuning view.

import { computed } from "@preact/signals";
import { pairLabels } from "cmmh";

import { stemOf } from "../ui/download";
import { linkedSetting, oneOf } from "./linked";
import { notify } from "./notices";
import { segmenter } from "./segmenter";
import { askToPersist, collection, setting, transact } from "./storage";

export type ExampleSet = "cells" | "fields" | "own";

/** The examples that the tuning view shows. */
export const exampleSet = linkedSetting(
  "examples",
  setting<ExampleSet>("exampleSet", "cells"),
  oneOf(["cells", "fields", "own"]),
);

/** A random number that tells one stored file from any that replaces it. */
interface Stamped {
  stamp: number;
}

interface PictureRecord extends Stamped {
  name: string;
  picture: Blob;
  /** Only a picture from the Work view brings its own. Others get the files named after them. */
  labels?: Blob | Blob[];
}

interface LabelRecord extends Stamped {
  name: string;
  file: Blob;
  /** The id of its picture. One that has none waits: its picture may come next. */
  owner?: string;
}

const pictures = collection<PictureRecord>("example");
const labels = collection<LabelRecord>("example-labels");

/** One of the user's pictures. It has no labels until they add some. */
export interface OwnPicture {
  id: string;
  name: string;
  picture: Blob;
  labels: Blob[];
  /** The id and name of each of those that came as a file of its own. */
  labelFiles: { id: string; name: string }[];
}

export const ownPictures = computed<readonly OwnPicture[]>(() => {
  const uses = new Map<string, number>();
  return [...pictures.all.value].map(([id, { name, picture, labels: own }]) => {
    const use = uses.set(name, (uses.get(name) ?? 0) + 1).get(name);
    const named = [...labels.all.value].filter(([, { owner }]) => owner === id);
    return {
      ...{ id, picture, name: use === 1 ? name : `${name} (${use})` },
      labels: own ? [own].flat() : named.map(([, { file }]) => file),
      labelFiles: named.map(([id, { name }]) => ({ id, name })),
    };
  });
});

/** It changes when a picture or its labels do, and is the same after a reload. */
export const ownSignature = computed(() => {
  const paired = [...labels.all.value.values()].filter(({ owner }) => owner !== undefined);
  return [...pictures.all.value.values(), ...paired].map(({ stamp }) => stamp).join();
});

/** The label files that belong to no picture, with their ids. */
export const strayLabels = computed(() =>
  [...labels.all.value].filter(([, { owner = "" }]) => !pictures.all.value.has(owner)),
);

async function pair(): Promise<void> {
  const candidates = [...pictures.all.peek()].filter(([, picture]) => !picture.labels);
  const files = [...labels.all.peek()];
  const names = (named: [string, { name: string }][]) => named.map(([, { name }]) => name);
  const indices = await pairLabels(await segmenter, names(candidates), names(files));
  for (const [index, [id, record]] of files.entries()) {
    const owner = candidates[indices[index]]?.[0];
    if (owner !== record.owner) labels.set([id, { ...record, owner }]);
  }
}

/** Takes files that the page owns. Each replaces any earlier one of its name. */
export function addExamples(newPictures: File[], newLabels: File[]): Promise<void> {
  askToPersist();
  exampleSet.value = "own";
  return transact(async () => {
    for (const picture of newPictures) {
      // Labels find their picture by its stem, so no two pictures can share one.
      const [{ name }, id] = [picture, `file ${stemOf(picture.name)}`];
      if (pictures.all.peek().has(id)) notify(`${name} replaced a picture of the same name.`);
      pictures.set([id, { name, picture, stamp: Math.random() }]);
    }
    for (const file of newLabels) {
      // Berkeley gives every human's `.seg` file the same name.
      const id = /\.seg$/i.test(file.name) ? `${file.name}/${file.size}` : file.name;
      labels.set([id, { name: file.name, file, stamp: Math.random() }]);
    }
    await pair();
  });
}

/** Takes a picture of the Work view, in place of what was sent of it before. Only in a transaction. */
export function setSentExample(
  workId: number | string,
  example: Required<Omit<PictureRecord, "stamp">>,
): void {
  pictures.set([`work ${workId}`, { ...example, stamp: Math.random() }]);
}

/** Removes a picture and its labels. */
export function removeExample(id: string): Promise<void> {
  return transact(() => {
    const own = [...labels.all.peek()].filter(([, { owner }]) => owner === id);
    labels.set(...own.map(([id]) => [id, undefined] as const));
    pictures.set([id, undefined]);
  });
}

export function removeLabels(id: string): Promise<void> {
  return transact(() => labels.set([id, undefined]));
}
