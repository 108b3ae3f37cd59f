// While the user points with the Object tool, what a click there would take.

import { effect, signal } from "@preact/signals";
import type { Shape } from "cmmh";
import { useEffect } from "preact/hooks";

import { useView } from "../stage/view";
import { options } from "../state/options";
import { current, opened, pointer } from "../state/pictures";
import { previewEdit } from "../state/workspace";
import { OnPicture, pathOf } from "./shapes";
import { clickAt, gestureOf, selectionMode } from "./tools";

/** How long the pointer must rest before the quick preview gives way to the exact one. */
const REST_MS = 150;

const previewed = signal<Shape>();
const isRunning = signal(false);
const isAltHeld = signal(false);

type Request = () => Promise<Shape | undefined> | undefined;
let wanted: Request | undefined;

/**
 * Works out one preview at a time, and shows each. Aborting for every move of the pointer would
 * show none until it stopped.
 */
async function show(request: Request | undefined): Promise<void> {
  wanted = request;
  if (!request) previewed.value = undefined;
  if (isRunning.peek()) return;
  isRunning.value = true;
  do {
    request = wanted;
    const shape = await request?.();
    previewed.value = wanted && shape;
  } while (request !== wanted);
  isRunning.value = false;
}

export function Preview() {
  const view = useView();
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["keydown", "keyup", "pointermove"] as const) {
      const note = ({ altKey }: { altKey: boolean }) => (isAltHeld.value = altKey);
      document.addEventListener(type, note, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  useEffect(() => {
    const stop = effect(() => {
      const [point, session, picture] = [
        pointer.value,
        opened.value?.session,
        current.value?.inWork,
      ];
      const [mode, given] = [isAltHeld.value ? "subtract" : selectionMode.value, options.value];
      if (!point || !session || clickAt(point, view) >= 0) return void show(undefined);
      const gesture = gestureOf("object", [point], view);
      const ask = (quick: boolean) => () =>
        previewEdit(picture?.id, session, gesture, mode, { ...given, quick });
      void show(ask(true));
      const timer = setTimeout(show, REST_MS, ask(false));
      return () => clearTimeout(timer);
    });
    return () => {
      stop();
      void show(undefined);
    };
  }, [view]);

  const path = previewed.value && pathOf(previewed.value, view);
  return (
    <OnPicture>
      <g aria-busy={isRunning}>{path && <path class="preview" d={path} />}</g>
    </OnPicture>
  );
}
