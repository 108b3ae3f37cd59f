// The user's work: stored with every edit, and the same in every tab of this browser.

import { signal } from "@preact/signals";
import type { SegmentOptions, Session, Workspace, WorkState } from "cmmh";

import { labelFiles } from "./labels";
import { readLegacy } from "./legacy";
import { attempt, report } from "./notices";
import { busyWith } from "./resource";
import { segmenter } from "./segmenter";
import { detach, onOtherTabsWrite, removeEverything, retire, transact } from "./storage";
import { hasStoredWork, RecordedWork } from "./work-records";

export const work = signal<WorkState>({
  classes: [],
  pictures: [],
  canUndo: false,
  canRedo: false,
});

let recorded: RecordedWork | undefined;

function adopt(next: RecordedWork): RecordedWork {
  recorded?.workspace.close();
  work.value = next.workspace.state;
  next.workspace.subscribe((state) => (work.value = state));
  return (recorded = next);
}

/** False once the stored work could not be read. It is then left as it is. */
let isReadable = true;

/** The work, with all that other tabs have done. Only in a transaction. */
async function latest(): Promise<RecordedWork> {
  const started = await segmenter;
  try {
    if (isReadable && (!recorded || recorded.isSuperseded)) adopt(await RecordedWork.open(started));
    else if (isReadable) await recorded?.read();
  } catch (error) {
    isReadable = false;
    detach(error);
  }
  return recorded ?? adopt(await RecordedWork.begin(started));
}

/** Moves whatever layout 1 holds into the records. If it cannot be read, it stays where it is. */
async function migrate(): Promise<void> {
  // If the database cannot be read at all, the transaction has said so.
  const legacy = await readLegacy().catch(() => undefined);
  if (!legacy) return;
  const ids = new Map<string | number, number>();
  if (legacy.work && hasStoredWork()) {
    const { pictures } = await (await latest()).workspace.open(legacy.work);
    legacy.work.pictures.forEach(({ id }, index) => ids.set(id, pictures[index]));
  } else if (legacy.work) {
    adopt(await RecordedWork.begin(await segmenter, legacy.work));
  }
  recorded?.write();
  // Labels whose picture is gone would otherwise fall to another that now has its id.
  const isKept = (key: string | number) =>
    typeof key === "string" || legacy.work?.pictures.some(({ id }) => id === key);
  const labels = [...legacy.labels].filter(([key]) => isKept(key));
  labelFiles.set(...labels.map(([key, files]) => [ids.get(key) ?? key, files] as const));
  retire(legacy.keys);
}

/** Settles once the work of the last visit is back. */
export const restored = segmenter.then(() =>
  transact(async () => {
    await latest();
    await attempt(migrate, "Some work kept in this browser could not be read");
  }),
);

/** Runs an edit after those before it, in this tab and in others. It tells the user if it fails. */
export function edit<T>(
  action: (work: Workspace) => Promise<T>,
  about?: string,
): Promise<T | undefined> {
  async function run() {
    const work = await latest();
    try {
      return await action(work.workspace);
    } finally {
      work.write();
    }
  }
  return busyWith(attempt(() => restored.then(() => transact(run)), about));
}

/** Runs something that changes nothing, after the edits before it. Other tabs need not wait for it. */
export async function look<T>(
  action: (work: Workspace) => Promise<T>,
  { about, signal }: { about?: string; signal?: AbortSignal } = {},
): Promise<T | undefined> {
  const workspace = await edit(async (work) => work, about);
  // What it was to look at may have been closed while it waited for its turn.
  if (signal?.aborted) return undefined;
  return workspace && busyWith(attempt(() => action(workspace), about));
}

/** Readies the workers for the first selection in a result. Edits do not wait for it. */
export function prepareEditing(session: Session, options: SegmentOptions): void {
  // If it fails, so will the selection, which says why.
  recorded?.workspace.prepare(session, options).catch(() => {});
}

/** What a selection would give, or nothing if that cannot be told. Edits do not wait for it. */
export function previewEdit(...given: Parameters<Workspace["preview"]>) {
  return recorded?.workspace.preview(...given).catch(() => undefined);
}

/** Removes all that this browser keeps for the page. */
export function forgetEverything(): Promise<unknown> {
  async function forget() {
    removeEverything();
    adopt(await RecordedWork.begin(await segmenter));
  }
  return busyWith(attempt(() => restored.then(() => transact(forget))));
}

onOtherTabsWrite(() => void restored.then(() => transact(latest)).catch(report));
