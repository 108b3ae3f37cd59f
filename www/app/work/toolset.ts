// What the Work view says of each tool.

import {
  Brush,
  Lasso,
  type LucideIcon,
  MousePointer2,
  Pentagon,
  Feather,
  Signature,
  SquareDashed,
  WandSparkles,
} from "lucide-preact";

interface Description {
  label: string;
  icon: LucideIcon;
  key: string;
  advice: string;
  /** Whether it is used by dragging. With the others, a drag pans. */
  drags?: boolean;
  /** Whether it always works on the present selection, and so has no mode "New". */
  refines?: boolean;
}

const described = {
  object: {
    label: "Object",
    icon: WandSparkles,
    key: "o",
    advice:
      "Pick an object, then add what is missing or subtract what is not. Pick a dot to take it back.",
    refines: true,
  },
  box: {
    label: "Box",
    icon: SquareDashed,
    key: "r",
    advice: "Drag a box around an object. The Object tool can then correct it.",
    drags: true,
  },
  stroke: {
    label: "Stroke",
    icon: Signature,
    key: "s",
    advice:
      "Draw a line through the parts of an object, or subtract with a line through what is not.",
    drags: true,
    refines: true,
  },
  lasso: {
    label: "Lasso",
    icon: Lasso,
    key: "l",
    advice: "Draw a loose loop around an object.",
    drags: true,
  },
  click: {
    label: "Segment",
    icon: MousePointer2,
    key: "c",
    advice: "Pick one of the segments, then grow or shrink it through the hypotheses.",
  },
  polygon: {
    label: "Polygon",
    icon: Pentagon,
    key: "g",
    advice: "Pick each corner of an exact shape. Pick the first or the last again to close it.",
  },
  brush: {
    label: "Brush",
    icon: Brush,
    key: "b",
    advice: "Paint single pixels in or out.",
    drags: true,
    refines: true,
  },
  refine: {
    label: "Refine",
    icon: Feather,
    key: "e",
    advice:
      "Paint over fronds, spokes or stray hair, and the cut-out looks for them and their gaps.",
    drags: true,
    refines: true,
  },
} satisfies Record<string, Description>;

export type Tool = keyof typeof described;
export const TOOLS: Record<Tool, Description> = described;
