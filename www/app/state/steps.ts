// Where each step of the guided walk starts: on a sample, and with settings, that make its idea show.

import { batch } from "@preact/signals";
import type { Options } from "cmmh";

import type { Point } from "../stage/view";
import { choices } from "./linked";
import { walkChanges } from "./options";
import { show, wantedKey } from "./pictures";
import { FIRST_LAYER, goTo, layer, mode, probe, step } from "./route";

interface Start {
  sample: string;
  /** Counted from 1, as on screen. */
  layer?: number;
  probe?: Point;
  clicks?: string;
  changes?: Options;
}

/** By the step's number. 0 is the overview. */
const STARTS: Start[] = [
  { sample: "coffee" },
  { sample: "chelsea", probe: [135, 120] },
  { sample: "coffee" },
  { sample: "coffee" },
  { sample: "coffee" },
  { sample: "coffee", layer: 15, probe: [235, 194] },
  { sample: "camera", layer: 18 },
  { sample: "coffee", changes: { lambda: 0.008 } },
  { sample: "coffee" },
  { sample: "astronaut", probe: [150, 330] },
  { sample: "coffee", probe: [365, 285] },
  { sample: "astronaut", clicks: "225,120,1" },
];

export const LAST_STEP = STARTS.length - 1;

/** Sets a step up. A picture that the user has chosen stays, unless the step `isOnItsOwnSample`. */
export function startStep(isOnItsOwnSample: boolean): void {
  const start = STARTS[step.peek()];
  walkChanges.value = start.changes ?? {};
  if (!isOnItsOwnSample) return;
  show(start.sample);
  layer.value = start.layer ? start.layer - 1 : FIRST_LAYER;
  probe.value = start.probe;
  if (start.clicks) choices.value = { ...choices.peek(), clicks: start.clicks };
}

export function goToStep(next: number): void {
  const key = wantedKey.peek();
  const isUnchosen =
    mode.peek() === "teach" ? key === STARTS[step.peek()].sample : key === STARTS[0].sample;
  batch(() => {
    goTo({ mode: "teach", step: next });
    startStep(isUnchosen);
  });
}
