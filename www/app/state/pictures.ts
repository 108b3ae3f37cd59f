// The pictures that the user can step through, and the one that is open.

import { batch, computed, effect, signal } from "@preact/signals";
import type { Control, Frame, Options, Session, WorkPicture, Workspace } from "cmmh";

import { contains, type Point } from "../stage/view";
import { forget } from "./linked";
import { report } from "./notices";
import { resource } from "./resource";
import { probe } from "./route";
import { type Sample, sampleFile, SAMPLES, workNameOf } from "./samples";
import { segmenter } from "./segmenter";
import { work } from "./workspace";

/** A sample's name, or the id of one of the user's own pictures. */
export type PictureKey = string | number;

export interface Entry {
  key: PictureKey;
  /** The file's name. */
  name: string;
  sample?: Sample;
  /** A sample joins the work with its first edit. */
  inWork?: WorkPicture;
}

/** The longest side at which a whole photograph is drawn. Zooming in fetches sharper parts. */
const OVERVIEW_SIDE = 2048;

/** The user's pictures, then the samples. */
export const entries = computed<Entry[]>(() => {
  const { pictures } = work.value;
  const samples = SAMPLES.map((sample) => ({
    key: sample.key,
    name: sample.file,
    sample,
    inWork: pictures.find(({ name }) => name === workNameOf(sample)),
  }));
  const own = pictures.filter((picture) => !samples.some(({ inWork }) => inWork === picture));
  return [...own.map((inWork) => ({ key: inWork.id, name: inWork.name, inWork })), ...samples];
});

function entryOf(key: PictureKey | undefined): Entry | undefined {
  return entries.value.find((entry) => entry.key === key);
}

/** The picture that was asked for. Nothing until the URL has been read. */
export const asked = signal<PictureKey>();

/** The picture that was asked for if it is there, and otherwise the first. */
export const wantedKey = computed(() =>
  asked.value === undefined ? undefined : (entryOf(asked.value) ?? entries.value[0]).key,
);

export function show(key: PictureKey): void {
  if (key === wantedKey.peek()) return;
  batch(() => {
    asked.value = key;
    probe.value = undefined;
    forget(["zoom", "clicks", "edge", "sweep"]);
  });
}

/** Shows the picture with this id in the workspace, if there is one. */
export function showInWork(id: number | undefined): void {
  const entry = entries.value.find(({ inWork }) => inWork && inWork.id === id);
  if (entry) show(entry.key);
}

/** The picture `offset` places on from the wanted one. */
export function neighbour(offset: number): Entry | undefined {
  return entries.value[entries.value.findIndex(({ key }) => key === wantedKey.value) + offset];
}

export interface Opened {
  key: PictureKey;
  name: string;
  /** A video's frame has none. */
  file?: Blob;
  session: Session;
  photo: ImageData;
  /** A video's frame comes with its result, and the options that gave that. */
  frame?: Frame;
  given?: Options;
}

/** It changes only when another file must be opened, and not with each edit. */
const source = computed(() => {
  const entry = entryOf(wantedKey.value);
  return entry?.sample?.file ?? entry?.inWork?.file;
});

let offered: { file: Blob; session: Session } | undefined;

/** Hands over a session on the file that is about to be shown, which saves decoding it again. */
export function offerSession(file: Blob, session: Session): void {
  offered?.session.close();
  offered = { file, session };
}

async function sessionOn(file: Blob, control: Control): Promise<Session> {
  const ready = offered?.file === file ? offered.session : undefined;
  if (ready) offered = undefined;
  return ready ?? (await segmenter).open(file, control);
}

/** The wanted picture. The last one stays until the next is ready. */
const still = resource<Opened>(async (control) => {
  const from = source.value;
  const entry = entries.peek().find(({ key }) => key === wantedKey.peek());
  if (!from || !entry) return;
  let session: Session | undefined;
  try {
    const file = typeof from === "string" ? await sampleFile(from) : from;
    session = await sessionOn(file, control);
    const photo = await session.pixels({ maxSide: OVERVIEW_SIDE, ...control });
    return { key: entry.key, name: entry.name, file, session, photo };
  } catch (error) {
    session?.close();
    if (control.signal?.aborted) return;
    report(error, `${entry.name} could not be opened`);
  }
});

effect(() => {
  const session = still.value?.session;
  return () => session?.close();
});

/** The latest frame of a camera or a video, which covers the wanted picture while there is one. */
export const liveFrame = signal<Opened>();

/** The picture on screen. */
export const opened = computed(() => liveFrame.value ?? still.value);

/** Its session, which stays the same from one frame of a video to the next. */
export const openSession = computed(() => opened.value?.session);

/** The entry of the picture on screen. */
export const current = computed(() => entryOf(opened.value?.key));

/** The id in the workspace of an open picture. A sample is added if need be. */
export async function idInWork(workspace: Workspace, { key, file }: Opened): Promise<number> {
  if (!file) throw new Error("keep this frame first, to work on it");
  if (typeof key === "number") {
    if (entryOf(key)?.inWork?.file !== file) throw new Error("this picture has been removed");
    return key;
  }
  const { sample, inWork } = entryOf(key) as Entry;
  return inWork?.id ?? workspace.add(file, workNameOf(sample as Sample));
}

/** The point of the picture under the pointer or the keyboard's cursor. */
export const pointer = signal<Point>();

/** The pinned probe, or where it starts. */
export const pinned = computed<Point>(() => {
  const { width, height } = opened.value?.session ?? { width: 0, height: 0 };
  if (probe.value && contains({ width, height }, probe.value)) return probe.value;
  return current.value?.sample?.probe ?? [Math.floor(width / 2), Math.floor(height / 2)];
});
