// A camera or a video file as the picture.

import { batch, effect, signal } from "@preact/signals";
import type { VideoSession } from "cmmh";

import { report } from "./notices";
import { options } from "./options";
import { liveFrame, wantedKey } from "./pictures";
import { busyWith, isBusy } from "./resource";
import { goTo, mode } from "./route";
import { segmenter } from "./segmenter";

interface Live {
  name: string;
  /** It plays the camera or the file, and is never on the page. */
  video: HTMLVideoElement;
  isCamera: boolean;
}

/** What is being followed, from the moment that it is asked for. */
export const live = signal<Live>();
export const isPaused = signal(false);

let stopping = new AbortController();

const REFUSALS: Record<string, string> = {
  NotAllowedError: "it was not allowed. Allow it in this site’s settings, and try again",
  NotFoundError: "this device has none",
  NotReadableError: "another program may be using it",
};

/** Stops the camera or the video. The picture that was open before comes back. */
export function stopLive(): void {
  stopping.abort();
}

const canShowLive = () => mode.value === "work" || mode.value === "inspect";

function whenIdle(): Promise<void> {
  return new Promise((resume) => {
    const stop = isBusy.subscribe((busy) => busy || queueMicrotask(() => (stop(), resume())));
  });
}

/** Shows one frame after another. The next is not asked for until the page has done with the last. */
async function follow(name: string, session: VideoSession, signal: AbortSignal): Promise<void> {
  for (;;) {
    const given = options.peek();
    const frame = await session.next({ ...given, signal });
    if (!frame) return;
    liveFrame.value = { key: "live", name, session, photo: frame.picture, frame, given };
    await whenIdle();
  }
}

async function start(
  name: string,
  isCamera: boolean,
  connect: (video: HTMLVideoElement) => Promise<() => void>,
): Promise<void> {
  stopLive();
  const mine = (stopping = new AbortController());
  const { signal } = mine;
  const atEnd = (end: () => void) =>
    signal.aborted ? end() : signal.addEventListener("abort", end);
  const settings = { muted: true, playsInline: true, loop: true };
  const video = Object.assign(document.createElement("video"), settings);
  video.onpause = video.onplay = () => (isPaused.value = video.paused);

  if (!canShowLive()) goTo({ mode: "work" });
  const key = wantedKey.peek();
  [live.value, isPaused.value] = [{ name, video, isCamera }, false];
  atEnd(effect(() => void (canShowLive() && wantedKey.value === key ? 0 : mine.abort())));
  atEnd(() => batch(() => (live.value = liveFrame.value = undefined)));
  try {
    atEnd(await connect(video));
    signal.throwIfAborted();
    // If it cannot play, the package says why.
    video.play().catch(() => {});
    const session = await busyWith((await segmenter).openVideo(video, { signal }));
    atEnd(() => session.close());
    await follow(name, session, signal);
  } catch (error) {
    const refusal = error instanceof DOMException && REFUSALS[error.name];
    if (!signal.aborted)
      report(refusal || error, `${isCamera ? "The camera" : name} could not be used`);
    mine.abort();
  }
}

export function startCamera(): Promise<void> {
  return start("Camera", true, async (video) => {
    if (!navigator.mediaDevices) throw new Error("browsers allow that only on https or localhost");
    const wanted = { width: 640, height: 480, facingMode: "environment" };
    const stream = (video.srcObject = await navigator.mediaDevices.getUserMedia({ video: wanted }));
    const own = stopping;
    stream.getVideoTracks()[0].onended = () => {
      report("it has been switched off or unplugged", "The camera has stopped");
      own.abort();
    };
    return () => stream.getTracks().forEach((track) => track.stop());
  });
}

export function startVideo(file: File): Promise<void> {
  return start(file.name, false, async (video) => {
    const url = (video.src = URL.createObjectURL(file));
    return () => {
      video.removeAttribute("src");
      video.load();
      URL.revokeObjectURL(url);
    };
  });
}

/** The frame on screen, as a file with a name of its own. */
export async function stillOf({ name, video, isCamera }: Live, photo: ImageData): Promise<File> {
  const canvas = new OffscreenCanvas(photo.width, photo.height);
  canvas.getContext("2d")?.putImageData(photo, 0, 0);
  const time = isCamera
    ? new Date().toTimeString().slice(0, 8).replaceAll(":", ".")
    : `${video.currentTime.toFixed(2)} s`;
  const stem = name.replace(/\.[^.]*$/, "");
  return new File([await canvas.convertToBlob()], `${stem} ${time}.png`, { type: "image/png" });
}

addEventListener("pagehide", stopLive);
