// Annotations from other tools.

import { counted } from "../ui/format";
import { notify, report } from "./notices";
import { showInWork, wantedKey, entries } from "./pictures";
import { goTo, mode } from "./route";
import { askToPersist } from "./storage";
import { edit } from "./workspace";

/** No more than this many of the things that fit no picture are named. */
const MOST_NAMED = 8;

/** Whether a file is annotations, by its name, or for JSON by its not being a parameter file. */
export async function isAnnotations(file: File): Promise<boolean> {
  if (!/\.json$/i.test(file.name)) {
    return /\.(zip|txt|names|ya?ml|classes\.png|objects\.labels\.png)$/i.test(file.name);
  }
  // A parameter file is a few hundred bytes, and one that cannot be read is reported as such.
  return file.size > 100_000 || /"(images|annotations)"/.test(await file.text().catch(() => ""));
}

export async function importFiles(files: File[]): Promise<void> {
  const imported = await edit((work) => work.import(files), "The annotations could not be read");
  if (!imported) return;
  const { pictures, objects, unmatched } = imported;
  if (pictures.length > 0) {
    askToPersist();
    const shown = entries.value.find(({ key }) => key === wantedKey.value)?.inWork?.id;
    if (!pictures.some((id) => id === shown)) showInWork(pictures[0]);
    if (mode.value !== "work") goTo({ mode: "work" });
  }
  if (pictures.length > 0 || unmatched.length === 0) {
    notify(`Added ${counted(objects, "object")} to ${counted(pictures.length, "picture")}.`);
  }
  const more =
    unmatched.length > MOST_NAMED ? `Nor were ${unmatched.length - MOST_NAMED} more.` : "";
  if (unmatched.length > 0)
    report([...unmatched.slice(0, MOST_NAMED), more].join(" "), "Not imported");
}
