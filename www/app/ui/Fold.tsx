import { ChevronDown } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props {
  title: string;
  /** A word on what is inside, seen while it is folded. */
  note?: string;
  children: ComponentChildren;
}

/** A group of the panel that is folded away. What is in it costs nothing until it is opened. */
export function Fold({ title, note, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <details class="group" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {title} <span class="hint">{note}</span>
        <ChevronDown aria-hidden="true" />
      </summary>
      {open && <div class="stack">{children}</div>}
    </details>
  );
}
