import "./stage.css";

import { useSignal, useSignalEffect } from "@preact/signals";
import type { Size, Stage as PipelineStage } from "cmmh";
import { Download, Maximize, ZoomIn, ZoomOut } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";

import { attempt } from "../state/notices";
import { isBusy, progress } from "../state/resource";
import { Button } from "../ui/Button";
import { download } from "../ui/download";
import { type Key, Legend } from "../ui/Legend";
import { captioned, embedded, pngFile, SLIDE_WIDTH } from "../ui/slides";
import { useKeys } from "../ui/useKeys";
import { Marker } from "./layers";
import { snapshot } from "./snapshot";
import { type Listeners, useInput } from "./useInput";
import { useZoom } from "./useZoom";
import { type Point, ViewContext } from "./view";

const ZOOM_STEP = 1.5;

const DOING: Record<PipelineStage, string> = {
  resize: "Reading the picture",
  colours: "Preparing colours",
  contours: "Finding contours",
  graph: "Building the graph",
  hypotheses: "Making hypotheses",
  costs: "Costing segments",
  weighting: "Weighing costs",
  fusion: "Choosing among hypotheses",
  merging: "Merging segments",
  labels: "Fitting borders",
};

export interface StageProps extends Listeners {
  /** The picture's size. */
  size: Size;
  /** Whether to lay a chequerboard under the picture. */
  isTransparent?: boolean;
  /** What is shown. It heads the caption and the saved file. */
  title: string;
  /** The rest of the caption. */
  note?: ComponentChildren;
  legend?: Key;
  /** The stem of the saved file's name. */
  name: string;
  /** Draws the stroke that the user is making. */
  trace?: (points: Point[]) => ComponentChildren;
  /** The layers, lowest first. */
  children?: ComponentChildren;
}

/** Most work ends sooner than this, and shows no progress, so that nothing flickers. */
const PATIENCE_MS = 250;

function Progress() {
  const isSlow = useSignal(false);
  useSignalEffect(() => {
    if (!isBusy.value) return void (isSlow.value = false);
    const timer = setTimeout(() => (isSlow.value = true), PATIENCE_MS);
    return () => clearTimeout(timer);
  });
  if (!isSlow.value) return null;
  const now = progress.value;
  const percent = Math.round(100 * (now?.fraction ?? 0));
  const doing = now ? DOING[now.stage] : "Working";
  return (
    <div class="progress" role="progressbar" aria-label={doing} aria-valuenow={percent}>
      <i style={{ width: `${Math.max(4, percent)}%` }} />
      <span>{doing}…</span>
    </div>
  );
}

/** The large picture: layers under one zoom, a caption, and a button that saves what is seen. */
export function Stage({
  size,
  isTransparent,
  title,
  note,
  legend,
  name,
  trace,
  children,
  ...listeners
}: StageProps) {
  const surface = useRef<HTMLDivElement>(null);
  const zoom = useZoom(surface, size, Boolean(listeners.onStroke));
  const { handlers, stroke, cursor } = useInput(zoom, listeners);
  const [savingRatio, setSavingRatio] = useState<number>();
  const view = useMemo(
    () => (savingRatio ? { ...zoom.view, ratio: savingRatio } : zoom.view),
    [zoom.view, savingRatio],
  );
  const { placed, stage } = view;

  const zoomIn = () => zoom.zoomBy(ZOOM_STEP);
  const zoomOut = () => zoom.zoomBy(1 / ZOOM_STEP);
  useKeys({ "+": zoomIn, "=": zoomIn, "-": zoomOut, "0": zoom.fit });

  /** Draws the layers once at a slide's resolution, and saves that. */
  async function save() {
    const [width, height] = [
      Math.min(placed.width, stage.width),
      Math.min(placed.height, stage.height),
    ];
    const ratio = SLIDE_WIDTH / Math.max(width, height / 2);
    setSavingRatio(ratio);
    await new Promise(requestAnimationFrame);
    const seen = await snapshot(surface.current as HTMLElement, ratio).finally(() =>
      setSavingRatio(undefined),
    );
    download(await pngFile(captioned(embedded(seen, 720), title, legend)), `${name}.png`);
  }

  return (
    <div class="stage" aria-busy={isBusy}>
      <div
        ref={surface}
        class={listeners.onStroke || !zoom.isFitted ? "surface holds-touch" : "surface"}
        style={{ "--aspect": size.width / size.height }}
        role="application"
        tabIndex={0}
        aria-label={`${title}. Arrow keys move a cursor, and Enter picks the point under it.`}
        {...handlers}
      >
        {stage.width > 0 && children && (
          <ViewContext.Provider value={view}>
            <div
              class={isTransparent ? "ground chequered" : "ground"}
              style={{
                translate: `${placed.x}px ${placed.y}px`,
                width: `${placed.width}px`,
                height: `${placed.height}px`,
              }}
            />
            {children}
            {stroke && trace?.(stroke)}
            {cursor && <Marker at={cursor} />}
          </ViewContext.Provider>
        )}
      </div>
      <Progress />
      <div class="stage-bar">
        <p class="caption">
          <b>{title}</b> <span class="hint">{note}</span>
        </p>
        {legend && <Legend of={legend} />}
        <div class="row">
          <span class="row zoom-step">
            <Button icon={ZoomOut} look="quiet" label="Zoom out" shortcut="−" onClick={zoomOut} />
            <Button icon={ZoomIn} look="quiet" label="Zoom in" shortcut="+" onClick={zoomIn} />
          </span>
          <Button
            icon={Maximize}
            look="quiet"
            label="Fit the picture"
            shortcut="0"
            onClick={zoom.fit}
          />
          <Button
            icon={Download}
            look="quiet"
            label="Save this view"
            onClick={() => attempt(save)}
          />
        </div>
      </div>
    </div>
  );
}
