import type { Size } from "cmmh";
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, type ZoomTransform, zoomTransform } from "d3-zoom";
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { linked, numbers } from "../state/linked";
import { useSize } from "../ui/useSize";
import type { View } from "./view";

/** The most CSS pixels that one pixel of the picture may cover. */
const LARGEST_SCALE = 32;
/** Sharper screens than this cost more to draw on than they show. */
const SHARPEST_RATIO = 2;

/** How many times the fitted size the picture is, and the point of it in the middle of the stage. */
const linkedZoom = linked<number[] | undefined>("zoom", undefined, numbers(3));

export interface Zoom {
  view: View;
  isFitted: boolean;
  zoomBy(factor: number): void;
  /** In CSS pixels. */
  panBy(across: number, down: number): void;
  fit(): void;
}

/**
 * Wheel, drag and pinch on `surface`. While `drawing`, one finger or the main button draws, and
 * it takes two fingers or the middle button to pan.
 */
export function useZoom(
  surface: RefObject<HTMLDivElement | null>,
  picture: Size,
  drawing: boolean,
): Zoom {
  const stage = useSize(surface);
  const [transform, setTransform] = useState(zoomIdentity);
  const isFitted = transform.k === 1;
  const now = useRef({ drawing, isFitted });
  now.current = { drawing, isFitted };

  const margin = stage.width < 600 ? 0 : 16;
  const fitted = Math.min(
    Math.max(1, stage.width - 2 * margin) / picture.width,
    Math.max(1, stage.height - margin) / picture.height,
  );
  const left = (stage.width - fitted * picture.width) / 2;
  const top = (stage.height + margin - fitted * picture.height) / 2;

  const behaviour = useMemo(() => {
    const accepts = (event: MouseEvent | TouchEvent) => {
      if (event.type === "wheel") return true;
      if (event.target !== surface.current) return false;
      const { drawing, isFitted } = now.current;
      // One finger on a fitted picture scrolls the page.
      if ("touches" in event) return event.touches.length > 1 || !(drawing || isFitted);
      return event.button === 1 || (event.button === 0 && !drawing);
    };
    return zoom<HTMLDivElement, unknown>()
      .filter(accepts)
      .clickDistance(5)
      .on("zoom", (event: D3ZoomEvent<HTMLDivElement, unknown>) => setTransform(event.transform));
  }, []);

  const target = () => select(surface.current as HTMLDivElement);
  const fit = () => behaviour.transform(target(), zoomIdentity);

  useLayoutEffect(() => void target().call(behaviour).on("dblclick.zoom", null), []);
  const wanted = linkedZoom.value;
  const middleOf = ({ k, x, y }: ZoomTransform) => [
    ((stage.width / 2 - x) / k - left) / fitted,
    ((stage.height / 2 - y) / k - top) / fitted,
  ];
  const textOf = (now: ZoomTransform) =>
    now.k === 1 ? undefined : [now.k, ...middleOf(now)].map((n, i) => Number(n.toFixed(i ? 1 : 3)));
  /** Whether the zoom is being set from the link, and not by the user. */
  const isFollowing = useRef(false);
  behaviour.on("zoom.link", ({ transform }: D3ZoomEvent<HTMLDivElement, unknown>) => {
    if (!isFollowing.current) linkedZoom.value = textOf(transform);
  });
  useLayoutEffect(() => {
    behaviour.scaleExtent([1, Math.max(1, LARGEST_SCALE / fitted)]).translateExtent([
      [left - margin, top - margin],
      [stage.width - left + margin, stage.height - top + margin],
    ]);
    const isThere = String(wanted) === String(textOf(zoomTransform(target().node()!)));
    if (stage.width === 0 || (wanted && isThere)) return;
    const [k = 1, x = 0, y = 0] = wanted ?? [];
    isFollowing.current = true;
    behaviour.scaleTo(target(), k);
    behaviour.translateTo(target(), left + x * fitted, top + y * fitted);
    isFollowing.current = false;
  }, [stage, picture, wanted]);

  const view = useMemo(() => {
    const scale = fitted * transform.k;
    const [x, y] = transform.apply([left, top]);
    const placed = { x, y, width: scale * picture.width, height: scale * picture.height };
    return { picture, stage, placed, scale, ratio: Math.min(devicePixelRatio, SHARPEST_RATIO) };
  }, [picture, stage, transform]);

  return {
    view,
    isFitted,
    fit,
    zoomBy: (factor) => behaviour.scaleBy(target(), factor),
    panBy: (across, down) =>
      behaviour.translateBy(target(), across / transform.k, down / transform.k),
  };
}
