import { ChevronDown } from "lucide-preact";
import type { ComponentChildren } from "preact";

import { linked } from "../state/linked";

/** The titles of the folds that are open. */
const opened = linked<string[]>("open", [], (text) => text.split(","));

interface Props {
  title: string;
  /** A word on what is inside, seen while it is folded. */
  note?: string;
  children: ComponentChildren;
}

/** A group of the panel that is folded away. What is in it costs nothing until it is opened. */
export function Fold({ title, note, children }: Props) {
  const open = opened.value.includes(title);
  function setOpen(now: boolean) {
    const others = opened.value.filter((other) => other !== title);
    opened.value = now ? [...others, title] : others;
  }
  return (
    <details class="group" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {title} <span class="hint">{note}</span>
        <ChevronDown aria-hidden="true" />
      </summary>
      {open && <div class="stack">{children}</div>}
    </details>
  );
}
