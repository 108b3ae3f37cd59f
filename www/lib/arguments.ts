// Checks of what callers pass. Types do not bind plain JavaScript, and a mistake there should be a
// `CmmhError` that names it, not a `TypeError` and not something silently ignored.

import { Channel, Handle } from "./channel.js";
import { CmmhError } from "./errors.js";
import type { Control, Options, SegmentOptions } from "./options.js";

/** The name of a value's class. `instanceof` would fail for an object from another frame. */
export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function refuse(what: string, wanted: string, value: unknown): never {
  const hint = kindOf(value) === "Promise" ? ": is an `await` missing?" : "";
  throw new CmmhError("bad-input", `${what} must be ${wanted}, not ${kindOf(value)}${hint}`);
}

export function isBlob(value: unknown): value is Blob {
  return ["Blob", "File"].includes(kindOf(value));
}

export function blob(value: Blob, what: string): Blob {
  return isBlob(value) ? value : refuse(what, "a File or a Blob", value);
}

export function list<T>(value: readonly T[], what: string): readonly T[] {
  return Array.isArray(value) ? value : refuse(what, "an array", value);
}

/** The way to the workers of a segmenter, or of a session or an example that came from one. */
export function channelOf(owner: { channel: Channel }, what = "the segmenter"): Channel {
  const isOurs = owner?.channel instanceof Channel;
  return isOurs ? owner.channel : refuse(what, "one that this package made", owner);
}

const MADE_BY = { session: "open", example: "openExample" };

/** The handle of a session or an example, which means nothing to another segmenter's workers. */
export function handleOf<T>(
  owner: { channel: Channel; handle: Handle<T> },
  kind: keyof typeof MADE_BY,
  channel: Channel,
): Handle<T> {
  if (!(owner?.handle instanceof Handle) || owner.handle.name !== MADE_BY[kind]) {
    refuse(`the ${kind}`, "one that this package made", owner);
  }
  if (owner.channel === channel) return owner.handle;
  throw new CmmhError("bad-input", `the ${kind} must come from the same segmenter`);
}

export function object<T extends object>(given: T | undefined, what: string): Partial<T> {
  if (given === undefined || kindOf(given) === "Object") return given ?? {};
  throw new CmmhError("bad-option", `${what} must be an object, not ${kindOf(given)}`);
}

/** An object that has no keys but these. */
export function only<T extends object>(
  given: T | undefined,
  keys: readonly (keyof T & string)[],
  what: string,
): Partial<T> {
  const checked = object(given, what);
  for (const [key, value] of Object.entries(checked)) {
    if (value === undefined || keys.some((known) => known === key)) continue;
    throw new CmmhError("bad-option", `${what} may have ${keys.join(", ")}, but not \`${key}\``);
  }
  return checked;
}

/** How to follow and stop a call that takes no other options. */
export function controlOf(given: Control | undefined): Control {
  const { signal, onProgress } = only(given, ["signal", "onProgress"], "this call's options");
  if (signal && kindOf(signal) !== "AbortSignal") refuse("`signal`", "an AbortSignal", signal);
  if (onProgress && typeof onProgress !== "function")
    refuse("`onProgress`", "a function", onProgress);
  return { signal, onProgress };
}

/** Parts the options that go to the worker from those that stay here. */
export function splitOptions(given: SegmentOptions | undefined): [Options, Control] {
  const { signal, onProgress, ...options } = object(given, "the options");
  // A function could not even reach the worker, which checks all the rest.
  for (const [name, value] of Object.entries<unknown>(options)) {
    if (typeof value !== "function") continue;
    throw new CmmhError("bad-option", `option \`${name}\` cannot be a function`);
  }
  return [options, controlOf({ signal, onProgress })];
}
