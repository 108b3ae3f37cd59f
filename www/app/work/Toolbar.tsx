import type { SelectionMode } from "cmmh";
import { Brush, Lasso, MousePointer2, Redo2, Signature, Undo2 } from "lucide-preact";

import { work } from "../state/workspace";
import { Button } from "../ui/Button";
import { type Alternative, Choice } from "../ui/Choice";
import { useKeys } from "../ui/useKeys";
import { chosenMode, selectionMode, type Tool, tool, travel } from "./tools";

const TOOLS: Alternative<Tool>[] = [
  { value: "click", label: "Click", icon: MousePointer2, title: "Take one segment (C)" },
  {
    value: "stroke",
    label: "Stroke",
    icon: Signature,
    title: "Take every segment that a line crosses (S)",
  },
  { value: "lasso", label: "Lasso", icon: Lasso, title: "Take the segments inside a loop (L)" },
  {
    value: "brush",
    label: "Brush",
    icon: Brush,
    title: "Paint pixels, whatever their segment (B)",
  },
];

const MODES: Alternative<SelectionMode>[] = [
  { value: "replace", label: "New" },
  { value: "add", label: "Add", title: "Or hold Shift" },
  { value: "subtract", label: "Subtract", title: "Or hold Alt" },
];

const undo = () => travel("undo");
const redo = () => travel("redo");

export function Toolbar() {
  useKeys({
    ...Object.fromEntries(TOOLS.map(({ value }) => [value[0], () => (tool.value = value)])),
    "mod+z": undo,
    "mod+y": redo,
    "mod+shift+z": redo,
  });
  return (
    <div class="toolbar row">
      <Choice
        label="Tool"
        value={tool.value}
        among={TOOLS}
        onChange={(next) => (tool.value = next)}
      />
      <Choice
        label="What it does to the selection"
        value={selectionMode.value}
        among={tool.value === "brush" ? MODES.slice(1) : MODES}
        onChange={(next) => (chosenMode.value = next)}
      />
      <div class="row history">
        <Button
          icon={Undo2}
          look="quiet"
          label="Undo"
          shortcut="Ctrl Z"
          disabled={!work.value.canUndo}
          onClick={undo}
        />
        <Button
          icon={Redo2}
          look="quiet"
          label="Redo"
          shortcut="Ctrl Y"
          disabled={!work.value.canRedo}
          onClick={redo}
        />
      </div>
    </div>
  );
}
