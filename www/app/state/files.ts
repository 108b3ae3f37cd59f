// Files that come to the page by picker, drop or paste, and the saved work that leaves it.

import { type Options, pairLabels, readParameters } from "cmmh";

import { download } from "../ui/download";
import { counted } from "../ui/format";
import { removeAllLabels, setLabels } from "./labels";
import { attempt, notify } from "./notices";
import { checked, options } from "./options";
import { type Entry, entries, show, showInWork, wantedKey } from "./pictures";
import { busyWith } from "./resource";
import { goTo, mode } from "./route";
import { SAMPLES } from "./samples";
import { segmenter } from "./segmenter";
import { edit, forgetWork, work } from "./workspace";

function kindOf({ name }: File): "work" | "parameters" | "labels" | "picture" {
  if (/\.cmmh$/i.test(name)) return "work";
  if (/\.json$/i.test(name)) return "parameters";
  return /\.(seg|labels\.png)$/i.test(name) ? "labels" : "picture";
}

/** Adds pictures in the order of their names, past any that fail, and shows the first. */
async function addPictures(files: File[]): Promise<void> {
  const sorted = files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const ids = await Promise.all(
    sorted.map((file) => edit((work) => work.add(file), `${file.name} could not be opened`)),
  );
  const first = ids.find((id) => id !== undefined);
  showInWork(first);
  if (first !== undefined && mode.value === "tune") goTo({ mode: "work" });
}

export async function addLabels(entry: Entry, files: File[]): Promise<void> {
  const names = files.map(({ name }) => name).join(", ");
  await attempt(async () => {
    await busyWith(setLabels(entry, files));
    notify(`${entry.name} is now scored against ${names}.`);
  }, `${names} could not be used as labels`);
}

/** Gives each label file to the picture that it is named after, or else to the one on screen. */
async function matchLabels(files: File[]): Promise<void> {
  if (files.length === 0) return;
  const all = entries.value;
  const shown = all.find(({ key }) => key === wantedKey.value) ?? all[0];
  const names = (named: { name: string }[]) => named.map(({ name }) => name);
  const indices = await pairLabels(await segmenter, names(all), names(files));
  const owners = indices.map((index) => all[index] ?? shown);
  for (const entry of new Set(owners)) {
    await addLabels(
      entry,
      files.filter((_, index) => owners[index] === entry),
    );
  }
}

export async function openParameters(file: File): Promise<void> {
  await attempt(async () => {
    options.value = await readParameters(await segmenter, file);
    notify(`The options are now those of ${file.name}.`);
  }, `${file.name} could not be read`);
}

/** What the page saves with the work. */
interface WorkSettings {
  options?: Options;
}

/** Adds a saved file's pictures to those that are here, and takes its options. */
async function openWork(file: File): Promise<void> {
  const added = await edit((work) => work.open(file), `${file.name} could not be opened`);
  if (!added) return;
  options.value = await checked((added.settings as WorkSettings | null)?.options ?? {}, file.name);
  showInWork(added.pictures[0]);
  notify(`Opened ${counted(added.pictures.length, "picture")} from ${file.name}.`);
}

export async function startAfresh(): Promise<void> {
  const { pictures } = work.value;
  const objects = pictures.flatMap((picture) => picture.objects);
  const what = `${counted(pictures.length, "picture")} and ${counted(objects.length, "object")}`;
  if (!confirm(`Start afresh? This removes ${what} from this browser, and cannot be undone.`))
    return;
  show(SAMPLES[0].key);
  await forgetWork();
  await removeAllLabels();
}

export async function saveWork(): Promise<void> {
  await edit(async (work) => {
    work.settings = { options: options.value } satisfies WorkSettings;
    const file = await work.save();
    download(file, file.name);
  }, "The work could not be saved");
}

/** Takes any mix of pictures, label files, a parameter file and saved work. */
export async function openFiles(files: File[]): Promise<void> {
  const those = (kind: string) => files.filter((file) => kindOf(file) === kind);
  for (const file of those("work")) await openWork(file);
  for (const file of those("parameters")) await openParameters(file);
  await addPictures(those("picture"));
  await attempt(() => matchLabels(those("labels")));
}
