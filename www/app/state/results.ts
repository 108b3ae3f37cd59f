// What the workers make of the open picture.

import { computed, type ReadonlySignal } from "@preact/signals";
import {
  type Control,
  type Costs,
  type Fusion,
  meanColours,
  type Merging,
  type Options,
  type Session,
  type Volume,
} from "cmmh";

import { options } from "./options";
import { opened } from "./pictures";
import { resource } from "./resource";
import { look } from "./route";

/** A {@link resource} that belongs to the open picture, and is never shown over another. */
export function ofPicture<T>(
  request: (session: Session, control: Control) => Promise<T | undefined> | undefined,
): ReadonlySignal<T | undefined> {
  const answer = resource((control) => {
    const session = opened.value?.session;
    return session && request(session, control)?.then((value) => ({ session, value }));
  });
  return computed(() => {
    const latest = answer.value;
    return latest?.session === opened.value?.session ? latest?.value : undefined;
  });
}

/** The segmentation, at full size. */
export const result = ofPicture(async (session, control) => {
  const [given, picture] = [{ ...options.value, ...control }, opened.value];
  const frame = picture?.given === options.value ? picture.frame : undefined;
  // Describing the segments would take a tenth of a frame's time, and mostly go unused.
  const isDescribed = !frame || look.value === "mean";
  const [regions, segments] = await Promise.all([
    frame ?? session.segment(given),
    isDescribed ? session.segments(given) : [],
  ]);
  return { regions, segments, means: meanColours(segments) };
});

/** The stages of one run, which belong together. */
export interface Analysis {
  options: Options;
  volume: Volume;
  costs: Costs;
  fusion: Fusion;
  merging: Merging;
}

export async function analyse(
  session: Session,
  options: Options,
  control: Control,
): Promise<Analysis> {
  const given = { ...options, ...control };
  const [volume, costs, fusion, merging] = await Promise.all([
    session.volume(given),
    session.costs(given),
    session.fusion(given),
    session.merging(given),
  ]);
  return { options, volume, costs, fusion, merging };
}
