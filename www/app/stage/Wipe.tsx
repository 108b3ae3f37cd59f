import { ChevronsLeftRight } from "lucide-preact";
import type { ComponentChildren } from "preact";

import { between, linked } from "../state/linked";
import { clamp, useView } from "./view";

const KEY_STEPS: Record<string, number> = { ArrowLeft: -0.05, ArrowRight: 0.05, Home: -1, End: 1 };

const divider = linked("divider", 0.5, between(0, 1));

function setShare(share: number): void {
  divider.value = Number(clamp(share, 0, 1).toFixed(3));
}

interface Props {
  /** The names of what is on the left and on the right. */
  sides: [string, string];
  /** The layers that are shown only on the left. */
  left?: ComponentChildren;
  /** The layers that are shown only on the right. */
  children: ComponentChildren;
}

/** A divider that the user drags across the picture. */
export function Wipe({ sides, left: onLeft, children }: Props) {
  const { placed, stage } = useView();
  const share = divider.value;
  const [left, top] = [Math.max(0, placed.x), Math.max(0, placed.y)];
  const width = Math.min(stage.width, placed.x + placed.width) - left;
  const height = Math.min(stage.height, placed.y + placed.height) - top;
  const x = left + share * width;

  return (
    <>
      <div class="wiped" data-to={x} style={{ clipPath: `inset(0 ${stage.width - x}px 0 0)` }}>
        {onLeft}
      </div>
      <div class="wiped" data-from={x} style={{ clipPath: `inset(0 0 0 ${x}px)` }}>
        {children}
      </div>
      <div
        class="wipe"
        role="slider"
        tabIndex={0}
        aria-label={`Divider between ${sides[0]} and ${sides[1]}`}
        aria-valuenow={Math.round(100 * share)}
        style={{ left: `${x}px`, top: `${top}px`, height: `${height}px` }}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={({ currentTarget, pointerId, clientX }) => {
          if (!currentTarget.hasPointerCapture(pointerId)) return;
          const origin = currentTarget.offsetParent?.getBoundingClientRect().left ?? 0;
          setShare((clientX - origin - left) / width);
        }}
        onKeyDown={(event) => {
          if (!(event.key in KEY_STEPS)) return;
          event.preventDefault();
          setShare(share + KEY_STEPS[event.key]);
        }}
      >
        <span class="side before">{sides[0]}</span>
        <span class="grip">
          <ChevronsLeftRight aria-hidden="true" />
        </span>
        <span class="side after">{sides[1]}</span>
      </div>
    </>
  );
}
