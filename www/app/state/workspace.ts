// The user's work: stored after every edit, and the same in every tab of this browser.

import { signal } from "@preact/signals";
import {
  createWorkspace,
  type SegmentOptions,
  type Session,
  type Workspace,
  type WorkState,
} from "cmmh";

import { attempt, report } from "./notices";
import { busyWith } from "./resource";
import { segmenter } from "./segmenter";
import { storedWork, storeWork } from "./storage";

export const work = signal<WorkState>({
  classes: [],
  pictures: [],
  canUndo: false,
  canRedo: false,
});

/** `unstored` work would be lost by closing the page. */
export const storage = signal<"stored" | "storing" | "unstored">("stored");

const otherTabs = new BroadcastChannel("cmmh-work");
let workspace: Workspace | undefined;
/** False if stored work could not be read, so that it is not written over. */
let mayStore = true;
let hasNews = false;

async function autosave(): Promise<void> {
  hasNews = true;
  if (!mayStore) return void (storage.value = "unstored");
  if (storage.peek() === "storing") return;
  const failedBefore = storage.peek() === "unstored";
  storage.value = "storing";
  try {
    while (hasNews && workspace) {
      hasNews = false;
      await storeWork(workspace.saved());
    }
    storage.value = "stored";
    otherTabs.postMessage("stored");
  } catch (error) {
    storage.value = "unstored";
    if (!failedBefore) report(error, "This browser could not keep your work, so save it to a file");
  }
}

function adopt(next: Workspace): void {
  workspace?.close();
  workspace = next;
  work.value = next.state;
  next.subscribe((state) => {
    work.value = state;
    void autosave();
  });
}

async function restore(): Promise<void> {
  try {
    const stored = await storedWork();
    adopt(await createWorkspace(await segmenter, stored));
  } catch (error) {
    const started = await segmenter;
    mayStore = false;
    report(error, "The work kept in this browser could not be read, so save new work to a file");
    if (!workspace) adopt(await createWorkspace(started));
  }
}

/** Settles once the work of the last visit is back. */
export const restored = restore();

let queue: Promise<unknown> = restored.catch(() => {});

/** Runs an edit after those before it, and tells the user if it fails. */
export function edit<T>(
  action: (work: Workspace) => Promise<T>,
  about?: string,
): Promise<T | undefined> {
  const done = queue.then(() =>
    attempt(() => restored.then(() => action(workspace as Workspace)), about),
  );
  queue = done;
  return busyWith(done);
}

/** Readies the workers for the first selection in a result. Edits do not wait for it. */
export function prepareEditing(session: Session, options: SegmentOptions): void {
  // If it fails, so will the selection, which says why.
  workspace?.prepare(session, options).catch(() => {});
}

/** Empties the workspace, and this browser's copy of it. */
export function forgetWork(): Promise<void> {
  return edit(async () => {
    adopt(await createWorkspace(await segmenter));
    mayStore = true;
    await autosave();
  });
}

// Without this, a tab that was left open would write its old work over the newer.
otherTabs.onmessage = () => {
  if (storage.peek() === "stored") void edit(restore);
};

addEventListener("beforeunload", (event) => {
  if (storage.peek() !== "stored") event.preventDefault();
});
