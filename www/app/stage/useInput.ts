// Pointing, picking and drawing on a stage, by mouse, touch or keyboard.

import type { HTMLAttributes, TargetedMouseEvent } from "preact";
import { useRef, useState } from "preact/hooks";

import type { Zoom } from "./useZoom";
import { clamp, contains, type Point, toPicture, toStage, type View } from "./view";

interface Modifiers {
  shiftKey: boolean;
  altKey: boolean;
}

/** The keys that were held for a pick or a stroke, and the view in which it was made. */
export interface Input extends Modifiers {
  view: View;
}

export interface Listeners {
  /** The pointer or the keyboard's cursor is over a point, or has left the picture. */
  onPoint?: (point: Point | undefined) => void;
  /** A click, a tap or the Enter key. */
  onPick?: (point: Point, input: Input) => void;
  /** If this is given, dragging draws, and a pick is a stroke of one point. */
  onStroke?: (points: Point[], input: Input) => void;
}

const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** How far an arrow key moves the cursor, in CSS pixels: plain, and with Shift. */
const KEY_STEPS = [12, 72];

export function useInput({ view, panBy }: Zoom, { onPoint, onPick, onStroke }: Listeners) {
  const [stroke, setStroke] = useState<Point[]>();
  // Events may come faster than renders, and none of a stroke may be missed.
  const drawn = useRef<Point[] | undefined>(undefined);
  // In shares of the picture's sides, so that it stays on a picture of another size.
  const [share, setShare] = useState<Point>();
  const { width, height } = view.picture;
  const cursor = share && ([share[0] * width, share[1] * height] as const);
  const setCursor = (at: Point | undefined) => setShare(at && [at[0] / width, at[1] / height]);
  const input = ({ shiftKey, altKey }: Modifiers): Input => ({ shiftKey, altKey, view });

  function draw(points: Point[] | undefined) {
    drawn.current = points;
    setStroke(points);
  }

  function finish(modifiers: Modifiers) {
    if (drawn.current) onStroke?.(drawn.current, input(modifiers));
    draw(undefined);
  }

  function pointOf({ currentTarget, clientX, clientY }: TargetedMouseEvent<HTMLElement>): Point {
    const { left, top } = currentTarget.getBoundingClientRect();
    return toPicture(view, [clientX - left, clientY - top]);
  }

  /** Moves the cursor, and pans if that takes it off the stage. */
  function moveCursor(from: Point, [dx, dy]: Point, distance: number) {
    const { picture, stage, scale } = view;
    const to: Point = [
      clamp(from[0] + (dx * distance) / scale, 0, picture.width - 0.5),
      clamp(from[1] + (dy * distance) / scale, 0, picture.height - 0.5),
    ];
    const [x, y] = toStage(view, to);
    const inset = KEY_STEPS[0];
    panBy(clamp(x, inset, stage.width - inset) - x, clamp(y, inset, stage.height - inset) - y);
    setCursor(to);
    onPoint?.(to);
    if (drawn.current) draw([...drawn.current, to]);
  }

  // The wipe's divider is inside the surface, and its events are its own.
  const own =
    <E extends Event>(handler: (event: E) => void) =>
    (event: E) => {
      if (event.target === event.currentTarget) handler(event);
    };

  const handlers: HTMLAttributes<HTMLDivElement> = {
    onPointerDown: own((event) => {
      setCursor(undefined);
      // A second finger turns a stroke into a pinch.
      if (!onStroke || !event.isPrimary || event.button !== 0) return draw(undefined);
      event.currentTarget.setPointerCapture(event.pointerId);
      draw([pointOf(event)]);
    }),
    onPointerMove: own((event) => {
      const point = pointOf(event);
      if (drawn.current) draw([...drawn.current, point]);
      if (event.pointerType !== "touch")
        onPoint?.(contains(view.picture, point) ? point : undefined);
    }),
    onPointerUp: own((event) => finish(event)),
    onPointerCancel: () => draw(undefined),
    onPointerLeave: () => onPoint?.(undefined),
    onClick: own((event) => {
      const point = pointOf(event);
      if (!onStroke && contains(view.picture, point)) onPick?.(point, input(event));
    }),
    onKeyDown: own((event) => {
      const at = cursor ?? toPicture(view, [view.stage.width / 2, view.stage.height / 2]);
      if (event.key in ARROWS) moveCursor(at, ARROWS[event.key], KEY_STEPS[Number(event.shiftKey)]);
      else if (event.key === " " && onStroke) draw(drawn.current ?? [at]);
      else if (event.key === "Enter" && onStroke) onStroke([at], input(event));
      else if (event.key === "Enter" || event.key === " ") onPick?.(at, input(event));
      else return;
      event.preventDefault();
    }),
    onKeyUp: own((event) => event.key === " " && finish(event)),
    onBlur() {
      setCursor(undefined);
      onPoint?.(undefined);
    },
  };
  return { handlers, stroke, cursor };
}
