// The photographs that come with the page, from scikit-image's data folder.

import astronaut from "../pictures/thumbnails/astronaut.webp";
import camera from "../pictures/thumbnails/camera.webp";
import chelsea from "../pictures/thumbnails/chelsea.webp";
import coffee from "../pictures/thumbnails/coffee.webp";
import coins from "../pictures/thumbnails/coins.webp";
import ihc from "../pictures/thumbnails/ihc.webp";
import rocket from "../pictures/thumbnails/rocket.webp";
import type { Point } from "../stage/view";

export interface Sample {
  /** Its name in the URL. */
  key: string;
  /** The URL of a small copy. */
  thumbnail: string;
  title: string;
  file: string;
  credit: string;
  /** Where the probe starts: a point whose segment changes from one hypothesis to the next. */
  probe: Point;
  /** A model-labelled segmentation to score against. */
  labels?: string;
}

export const SAMPLES: readonly Sample[] = [
  {
    key: "coffee",
    thumbnail: coffee,
    title: "Coffee",
    file: "coffee.png",
    credit: "Rachel Michetti, CC0",
    probe: [352, 296],
    labels: "coffee.labels.png",
  },
  {
    key: "astronaut",
    thumbnail: astronaut,
    title: "Astronaut",
    file: "astronaut.png",
    credit: "NASA, public domain",
    probe: [225, 130],
  },
  {
    key: "chelsea",
    thumbnail: chelsea,
    title: "Cat",
    file: "chelsea.png",
    credit: "Stefan van der Walt, CC0",
    probe: [135, 141],
  },
  {
    key: "rocket",
    thumbnail: rocket,
    title: "Rocket",
    file: "rocket.jpg",
    credit: "SpaceX, public domain",
    probe: [319, 212],
  },
  {
    key: "camera",
    thumbnail: camera,
    title: "Photographer",
    file: "camera.png",
    credit: "Lav Varshney, CC0",
    probe: [210, 150],
  },
  {
    key: "coins",
    thumbnail: coins,
    title: "Coins",
    file: "coins.png",
    credit: "Brooklyn Museum, no known restrictions",
    probe: [210, 195],
  },
  {
    key: "ihc",
    thumbnail: ihc,
    title: "Stained tissue",
    file: "ihc.png",
    credit: "Center for Microscopy and Molecular Imaging, no known restrictions",
    probe: [242, 227],
  },
];

/** A sample's name among the user's work, which tells it from a file of their own. */
export function workNameOf(sample: Sample): string {
  return `cmmh-${sample.file}`;
}

const fetched = new Map<string, Promise<File>>();

async function fetchFile(name: string): Promise<File> {
  const response = await fetch(`samples/${name}`);
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
  return new File([await response.blob()], name);
}

/** A file of the samples folder. It is fetched once, unless that fails. */
export function sampleFile(name: string): Promise<File> {
  const file = fetched.get(name) ?? fetchFile(name);
  fetched.set(name, file);
  file.catch(() => fetched.delete(name));
  return file;
}
