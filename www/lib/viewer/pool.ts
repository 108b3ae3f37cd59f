// The one segmenter that all the viewers on a page share.

import { createSegmenter, type Segmenter, type SegmenterOptions } from "../segmenter.js";

/** Frameworks often remove a viewer just before they add the next. */
const LINGER_MS = 5000;

let settings: SegmenterOptions = {};
let shared: Promise<Segmenter> | undefined;
let lingering: ReturnType<typeof setTimeout> | undefined;
const users = new Set<object>();

/** Sets the threads and file URLs for `<cmmh-viewer>`. Call it before the first one starts. */
export function configureViewers(options: SegmenterOptions): void {
  settings = options;
}

/** @internal */
export function joinPool(user: object, preloadTools = false): Promise<Segmenter> {
  users.add(user);
  clearTimeout(lingering);
  return (shared ??= createSegmenter({ preloadTools, ...settings }).catch((thrown) => {
    shared = undefined;
    throw thrown;
  }));
}

/** @internal The workers end soon after the last user has left. */
export function leavePool(user: object): void {
  if (!users.delete(user) || users.size > 0) return;
  lingering = setTimeout(() => {
    shared?.then((segmenter) => segmenter.dispose()).catch(() => undefined);
    shared = undefined;
  }, LINGER_MS);
}
