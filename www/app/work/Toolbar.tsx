import type { SelectionMode } from "cmmh";
import { Redo2, Undo2 } from "lucide-preact";

import { work } from "../state/workspace";
import { Button } from "../ui/Button";
import { type Alternative, Choice } from "../ui/Choice";
import { useKeys } from "../ui/useKeys";
import { chosenMode, hasSelection, keep, selectionMode, tool, travel } from "./tools";
import { type Tool, TOOLS } from "./toolset";

const CHOICES = Object.entries(TOOLS).map(([value, { label, icon, key }]) => ({
  value: value as Tool,
  label,
  icon,
  key,
  title: `${label} (${key.toUpperCase()})`,
}));

const MODES: Alternative<SelectionMode>[] = [
  { value: "replace", label: "New" },
  { value: "add", label: "Add" },
  { value: "subtract", label: "Subtract" },
];

const undo = () => travel("undo");
const redo = () => travel("redo");

export function Toolbar() {
  useKeys({
    ...Object.fromEntries(CHOICES.map(({ key, value }) => [key, () => (tool.value = value)])),
    "mod+z": undo,
    "mod+y": redo,
    "mod+shift+z": redo,
  });
  return (
    <div class="toolbar row">
      <Choice
        label="Tool"
        value={tool.value}
        among={CHOICES}
        onChange={(next) => (tool.value = next)}
      />
      <Choice
        label="What it does to the selection"
        value={selectionMode.value}
        among={TOOLS[tool.value].refines ? MODES.slice(1) : MODES}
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
      <span class="keep-at-hand">
        <Button look="primary" disabled={!hasSelection.value} onClick={keep}>
          Keep
        </Button>
      </span>
    </div>
  );
}
