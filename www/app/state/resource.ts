// Values that come from the workers, as signals.

import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Control, Progress } from "cmmh";

import { report } from "./notices";

const pending = signal(0);

/** Whether anything that the user is waiting for is still being worked out. */
export const isBusy = computed(() => pending.value > 0);

/** The stage that the workers last began, while they are busy. */
export const progress = signal<Progress>();

/** Counts the page as busy until `work` settles. */
export async function busyWith<T>(work: Promise<T>): Promise<T> {
  pending.value = pending.peek() + 1;
  try {
    return await work;
  } finally {
    pending.value = pending.peek() - 1;
    if (!pending.peek()) progress.value = undefined;
  }
}

/**
 * The answer to the latest `request`, which is made again whenever a signal that it reads before
 * its first `await` changes. The earlier request is aborted, and its answer never shown.
 *
 * Nothing is asked for, or kept, unless something on screen reads the value.
 */
export function resource<T>(
  request: (control: Control) => Promise<T | undefined> | undefined,
): ReadonlySignal<T | undefined> {
  let isWatched = false;
  let stop: (() => void) | undefined;

  function ask() {
    const controller = new AbortController();
    const asked = request({
      signal: controller.signal,
      onProgress: (now) => (progress.value = now),
    });
    const settle = (value?: T) => {
      if (!controller.signal.aborted) answer.value = value;
    };
    const fail = (error: unknown) => {
      if (!controller.signal.aborted) report(error);
      settle();
    };
    if (asked) void busyWith(asked.then(settle, fail));
    else settle();
    return () => controller.abort();
  }

  // One reader often leaves just as the next arrives, so this waits until the render is over.
  function watch(now: boolean) {
    isWatched = now;
    queueMicrotask(() => {
      if (isWatched) {
        stop ??= effect(ask);
      } else {
        stop?.();
        stop = answer.value = undefined;
      }
    });
  }

  const answer = signal<T | undefined>(undefined, {
    watched: () => watch(true),
    unwatched: () => watch(false),
  });
  return answer;
}
