// The labelled pictures that the view tunes on: generated ones, or the user's own.

import { computed, signal } from "@preact/signals";
import { generateScene, type LabelledPicture, type Labels, pairLabels } from "cmmh";

import { sentExamples } from "../state/examples";
import { notify, report } from "../state/notices";
import { segmenter } from "../state/segmenter";
import { stemOf } from "../ui/download";

export type ExampleSet = "cells" | "fields" | "own";

export interface NamedPicture extends LabelledPicture {
  name: string;
}

/** One of the user's pictures. It has no labels until they add some. */
export interface OwnPicture extends NamedPicture {
  labels: Labels[];
}

const GENERATED_PICTURES = 8;

const pictureFiles = signal<readonly File[]>([]);
const labelFiles = signal<readonly File[]>([]);
/** The picture of each label file. One that has none waits: its picture may come next. */
const owners = signal(new Map<File, File>());

/** The pictures that the user added here, and those sent from the Work view. */
export const ownPictures = computed<readonly OwnPicture[]>(() => [
  ...pictureFiles.value.map((picture) => ({
    name: picture.name,
    picture,
    labels: labelFiles.value.filter((file) => owners.value.get(file) === picture),
  })),
  ...sentExamples.value,
]);

/** The names of the label files that belong to no picture. */
export const strayLabels = computed(() =>
  labelFiles.value.filter((file) => !owners.value.has(file)).map(({ name }) => name),
);

async function pair(): Promise<void> {
  const [pictures, labels] = [pictureFiles.peek(), labelFiles.peek()];
  const names = (files: readonly File[]) => files.map(({ name }) => name);
  const indices = await pairLabels(await segmenter, names(pictures), names(labels));
  const pairs = labels.map((file, i) => [file, pictures[indices[i]]] as const);
  owners.value = new Map(pairs.filter(([, picture]) => picture));
}

/** Labels find their picture by its stem, so a picture replaces any other of that stem. */
export function addPictures(files: File[]): void {
  const all = [...pictureFiles.value, ...files];
  pictureFiles.value = [...new Map(all.map((file) => [stemOf(file.name), file])).values()];
  if (pictureFiles.value.length < all.length) notify("A picture replaced one of the same name.");
  pair().catch(report);
}

/** A file replaces one of its name; but Berkeley gives every human's `.seg` file the same name. */
export function addLabels(files: File[]): void {
  const identity = ({ name, size }: File) => (/\.seg$/i.test(name) ? `${name}/${size}` : name);
  const all = [...labelFiles.value, ...files];
  labelFiles.value = [...new Map(all.map((file) => [identity(file), file])).values()];
  pair().catch(report);
}

export function removePicture({ picture, labels }: OwnPicture): void {
  pictureFiles.value = pictureFiles.value.filter((file) => file !== picture);
  labelFiles.value = labelFiles.value.filter((file) => !labels.includes(file));
  sentExamples.value = sentExamples.value.filter((sent) => sent.picture !== picture);
}

/** The pictures of a set. It fails if any of the user's has no labels. */
export async function picturesOf(set: ExampleSet): Promise<readonly NamedPicture[]> {
  if (set === "own") {
    const bare = ownPictures.value.filter(({ labels }) => labels.length === 0);
    if (bare.length > 0)
      throw new Error(`no labels for ${bare.map(({ name }) => name).join(", ")}`);
    return ownPictures.value;
  }
  const generate = async (seed: number) => ({
    name: `${set} ${seed}`,
    ...(await generateScene(await segmenter, set, seed)),
  });
  return Promise.all(Array.from({ length: GENERATED_PICTURES }, (_, i) => generate(i + 1)));
}
