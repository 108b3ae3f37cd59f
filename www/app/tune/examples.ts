// The labelled pictures that the view tunes on: generated ones, or the user's own.

import {
  createExample,
  type Example,
  generateScene,
  type LabelledPicture,
  type Options,
} from "cmmh";

import { type ExampleSet, ownPictures, ownSignature } from "../state/examples";
import { ignoredLabel } from "../state/labels";
import { segmenter } from "../state/segmenter";

/** An example that is open in the workers. */
export interface Shown {
  name: string;
  example: Example;
  thumbnail: ImageData;
}

const GENERATED_PICTURES = 8;
const THUMBNAIL_HEIGHT = 96;

/** It changes when a set's pictures or labels do. */
export function signatureOf(set: ExampleSet): string {
  return set === "own" ? `${ignoredLabel.value} ${ownSignature.value}` : set;
}

/** The pictures of a set. It fails if any of the user's has no labels. */
async function picturesOf(set: ExampleSet): Promise<(LabelledPicture & { name: string })[]> {
  if (set === "own") {
    const bare = ownPictures.value.filter(({ labels }) => labels.length === 0);
    if (bare.length > 0)
      throw new Error(`no labels for ${bare.map(({ name }) => name).join(", ")}`);
    return ownPictures.value.map((own) => ({ ...own, ignore: ignoredLabel.value }));
  }
  const generate = async (seed: number) => ({
    name: `${set} ${seed}`,
    ...(await generateScene(await segmenter, set, seed)),
  });
  return Promise.all(Array.from({ length: GENERATED_PICTURES }, (_, i) => generate(i + 1)));
}

async function thumbnailOf(picture: ImageData): Promise<ImageData> {
  const aspect = Math.min(Math.max(picture.width / picture.height, 0.5), 2);
  const [width, height] = [Math.round(THUMBNAIL_HEIGHT * aspect), THUMBNAIL_HEIGHT];
  const bitmap = await createImageBitmap(picture);
  const context = new OffscreenCanvas(width, height).getContext("2d")!;
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return context.getImageData(0, 0, width, height);
}

export function closeExamples(pictures: readonly Shown[]): void {
  pictures.forEach(({ example }) => example.close());
}

/** Reads every picture of a set at the working size of `options`, and names one that is at fault. */
export async function openExamples(
  set: ExampleSet,
  options: Options,
  signal: AbortSignal,
): Promise<Shown[]> {
  const [pool, sources] = await Promise.all([segmenter, picturesOf(set)]);
  const pictures: Shown[] = [];
  try {
    for (const source of sources) {
      const example = await createExample(pool, source, { ...options, signal }).catch(
        (error: Error) => Promise.reject(new Error(`${source.name}: ${error.message}`)),
      );
      const thumbnail = await thumbnailOf(await example.picture());
      pictures.push({ name: source.name, example, thumbnail });
    }
    return pictures;
  } catch (error) {
    closeExamples(pictures);
    throw error;
  }
}
