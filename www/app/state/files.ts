// Files that come to the page by picker, drop or paste, and the saved work that leaves it.

import { copyFile, createTruth, findLabels, type Options, pairLabels, readParameters } from "cmmh";

import { download } from "../ui/download";
import { counted } from "../ui/format";
import { addExamples, exampleSet, ownPictures } from "./examples";
import { importFiles, isAnnotations } from "./imports";
import { labelFiles } from "./labels";
import { choices } from "./linked";
import { startVideo } from "./live";
import { attempt, notify } from "./notices";
import { checked, chooseOptions, options } from "./options";
import { type Entry, entries, offerSession, show, showInWork, wantedKey } from "./pictures";
import { busyWith } from "./resource";
import { goTo, mode } from "./route";
import { sampleFile, SAMPLES } from "./samples";
import { segmenter } from "./segmenter";
import { askToPersist, transact } from "./storage";
import { edit, forgetEverything, look, work } from "./workspace";

function kindOf({ name, type }: File): "work" | "parameters" | "labels" | "image" | "video" {
  if (type.startsWith("video/") || /\.(mp4|m4v|mov|webm|mkv|ogv)$/i.test(name)) return "video";
  if (/\.cmmh$/i.test(name)) return "work";
  if (/\.json$/i.test(name)) return "parameters";
  return /\.(seg|labels\.png)$/i.test(name) ? "labels" : "image";
}

/** A file on disk stops being readable when it is renamed or changed, so the page keeps copies. */
async function copiesOf(files: File[]): Promise<File[]> {
  const copies = [];
  for (const file of files) {
    const copy = await attempt(() => copyFile(file), `${file.name} could not be opened`);
    if (copy) copies.push(copy);
  }
  return copies;
}

/** Adds a picture if all of it decodes: a file can have a sound header and still be cut short. */
async function addPicture(file: File, isShown: boolean): Promise<number | undefined> {
  const about = `${file.name} could not be opened`;
  const session = await attempt(async () => (await segmenter).open(file), about);
  if (!session) return undefined;
  const id = await edit(async (work) => {
    const id = await work.add(file);
    if (isShown) offerSession(work.picture(id).file, session);
    return id;
  }, about);
  if (id === undefined || !isShown) session.close();
  for (const note of session.notes) notify(`${file.name}: ${note}`);
  return id;
}

/** Adds pictures in the order of their names, past any that fail, and shows the first. */
async function addPictures(files: File[]): Promise<number[]> {
  const sorted = files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const ids: number[] = [];
  for (const file of sorted) {
    const id = await addPicture(file, ids.length === 0);
    if (id === undefined) continue;
    ids.push(id);
    if (ids.length > 1) continue;
    showInWork(id);
    if (mode.value === "tune") goTo({ mode: "work" });
  }
  return ids;
}

/** Gives a picture its labels, if they can be read and are of its size. */
async function setLabels({ key, name, sample, inWork }: Entry, files: File[]): Promise<void> {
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
  await transact(() => labelFiles.set([key, files]));
}

async function addLabels(entry: Entry, files: File[]): Promise<void> {
  const names = files.map(({ name }) => name).join(", ");
  await attempt(async () => {
    await setLabels(entry, files);
    notify(`${entry.name} is now scored against ${names}.`);
  }, `${names} could not be used as labels`);
}

/** Takes files that the user has chosen as the labels of one picture. */
export function openLabels(entry: Entry, files: File[]): Promise<void> {
  return busyWith(copiesOf(files).then((copies) => addLabels(entry, copies)));
}

/** Parts pictures from labels. `known` pictures may have labels among them too. */
async function sortImages(files: File[], known: { name: string; file: Blob }[]) {
  const named = known.map(({ name, file }) => new File([file], name));
  const owners = await findLabels(await segmenter, files, named);
  const isLabels = (file: File, index: number) => kindOf(file) === "labels" || owners[index];
  return {
    pictures: files.filter((file, index) => !isLabels(file, index)),
    labels: files.filter(isLabels),
  };
}

/** Gives each label file to the picture that it is named after, or else to the one on screen. */
async function matchLabels(files: File[], justAdded: number[]): Promise<void> {
  // Of two pictures with one name, the labels belong to the one that came with them.
  const isNew = ({ key }: Entry) => Number(justAdded.some((id) => id === key));
  const all = entries.value.toSorted((a, b) => isNew(b) - isNew(a));
  const shown = all.find(({ key }) => key === wantedKey.value) ?? all[0];
  const names = (named: { name: string }[]) => named.map(({ name }) => name);
  const indices = await pairLabels(await segmenter, names(all), names(files));
  // A file of another name is not mixed in with labels that are named after the picture on screen.
  const fallback = indices.includes(all.indexOf(shown)) ? undefined : shown;
  const owners = indices.map((index): Entry | undefined => all[index] ?? fallback);
  for (const { name } of files.filter((_, index) => !owners[index])) {
    notify(`${name} was not used: no picture has its name.`);
  }
  for (const entry of new Set(owners.filter((owner) => owner !== undefined))) {
    await addLabels(
      entry,
      files.filter((_, index) => owners[index] === entry),
    );
  }
}

const knownExamples = () => ownPictures.value.map(({ name, picture }) => ({ name, file: picture }));

/** Takes pictures for the tuning view, and any labels that come with them. */
export async function openExamples(files: File[]): Promise<void> {
  await attempt(async () => {
    const { pictures, labels } = await sortImages(await copiesOf(files), knownExamples());
    await addExamples(pictures, labels);
  });
}

/** Takes files that the user has chosen as labels for the tuning view. */
export async function openExampleLabels(files: File[]): Promise<void> {
  await attempt(async () => addExamples([], await copiesOf(files)));
}

async function openImages(files: File[]): Promise<void> {
  const isTuning = mode.value === "tune";
  const known = isTuning ? knownExamples() : [...work.value.pictures];
  const { pictures, labels } = await sortImages(await copiesOf(files), known);
  if (isTuning && (labels.length > 0 || exampleSet.value === "own"))
    return addExamples(pictures, labels);
  const ids = await addPictures(pictures);
  if (ids.length > 0) askToPersist();
  await matchLabels(labels, ids);
}

export async function openParameters(file: File): Promise<void> {
  await attempt(async () => {
    chooseOptions(await readParameters(await segmenter, file));
    notify(`The options are now those of ${file.name}.`);
  }, `${file.name} could not be read`);
}

/** What the page saves with the work. */
interface WorkSettings {
  options?: Options;
}

/** Adds what a saved file holds to the work that is here, and takes its options. */
async function openWork(file: File): Promise<void> {
  const added = await edit((work) => work.open(file), `${file.name} could not be opened`);
  if (!added) return;
  askToPersist();
  chooseOptions(await checked((added.settings as WorkSettings | null)?.options ?? {}, file.name));
  showInWork(added.pictures[0]);
  notify(`Opened ${counted(added.pictures.length, "picture")} from ${file.name}.`);
}

export async function startAfresh(): Promise<void> {
  const { pictures } = work.value;
  const objects = pictures.flatMap((picture) => picture.objects);
  const what = `${counted(pictures.length, "picture")}, ${counted(objects.length, "object")}`;
  const rest = "and all labels, options and tuning";
  if (!confirm(`Start afresh? This removes ${what} ${rest} from this browser, for good.`)) return;
  show(SAMPLES[0].key);
  [options.value, choices.value] = [{}, {}];
  await forgetEverything();
}

export async function saveWork(): Promise<void> {
  await look(
    async (work) => {
      work.settings = { options: options.value } satisfies WorkSettings;
      const file = await work.save();
      download(file, file.name);
    },
    { about: "The work could not be saved" },
  );
}

async function openAll(given: File[]): Promise<void> {
  const areAnnotations = await Promise.all(given.map(isAnnotations));
  const [annotations, files] = [true, false].map((are) =>
    given.filter((_, i) => areAnnotations[i] === are),
  );
  const those = (...kinds: string[]) => files.filter((file) => kinds.includes(kindOf(file)));
  for (const file of those("work")) await openWork(file);
  for (const file of those("parameters")) await openParameters(file);
  const images = those("image", "labels");
  if (images.length > 0) await openImages(images);
  if (annotations.length > 0) await importFiles(annotations);
  const [video, ...others] = those("video");
  if (video) void startVideo(video);
  if (others.length > 0) notify(`Only ${video.name} was opened: one video plays at a time.`);
}

/** Takes any mix of pictures, label files, annotations, a parameter file, saved work and a video. */
export function openFiles(files: File[]): Promise<void> {
  return busyWith(attempt(() => openAll(files)));
}
