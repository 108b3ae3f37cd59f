// Messages to the user. Errors stay until they are dismissed; other messages fade.

import { signal } from "@preact/signals";
import { CmmhError } from "cmmh";

export interface Notice {
  text: string;
  isError: boolean;
  /** What was thrown. */
  error?: unknown;
}

const FADE_MS = 4000;
const MOST_FADING = 5;

export const notices = signal<readonly Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}

function show(notice: Notice): void {
  const others = notices.peek().filter(({ text }) => text !== notice.text);
  const all = [...others, notice];
  const latest = all.filter(({ isError }) => !isError).slice(-MOST_FADING);
  notices.value = all.filter((one) => one.isError || latest.includes(one));
  if (!notice.isError) setTimeout(() => dismiss(notice), FADE_MS);
}

export function notify(text: string): void {
  show({ text, isError: false });
}

/** Shows an error, after `about` if that is given. A cancellation is no error. */
export function report(error: unknown, about?: string): void {
  if (error instanceof CmmhError && error.code === "cancelled") return;
  // When the workers cannot start, everything that waits for them fails with the same error.
  if (notices.peek().some((notice) => notice.isError && notice.error === error)) return;
  const cause = error instanceof Error ? error.message : String(error);
  const text = about ? `${about}: ${cause}` : cause.charAt(0).toUpperCase() + cause.slice(1);
  show({ text, isError: true, error });
}

/** Does something that the user asked for, and tells them if it fails. */
export async function attempt<T>(action: () => Promise<T>, about?: string): Promise<T | undefined> {
  try {
    return await action();
  } catch (error) {
    report(error, about);
  }
}
