import { useEffect, useState } from "preact/hooks";

import { openFiles } from "../state/files";

/** Takes files that are dropped or pasted anywhere, unless a part of the page has taken them. */
export function DropTarget() {
  const [isOver, setIsOver] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;

    function hover(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      setIsOver(!event.defaultPrevented);
      event.preventDefault();
    }

    function take(event: Event, from: DataTransfer | null) {
      setIsOver(false);
      if (event.defaultPrevented || !from?.files.length) return;
      event.preventDefault();
      void openFiles([...from.files]);
    }

    addEventListener("dragover", hover, { signal });
    addEventListener("dragleave", (event) => event.relatedTarget ?? setIsOver(false), { signal });
    addEventListener("drop", (event) => take(event, event.dataTransfer), { signal });
    addEventListener("paste", (event) => take(event, event.clipboardData), { signal });
    return () => listening.abort();
  }, []);

  return isOver ? (
    <div class="drop-target">
      <strong>Drop to open</strong>
      <p class="hint">
        Pictures, a video, labels, annotations, parameters or saved work. Nothing leaves this
        machine.
      </p>
    </div>
  ) : null;
}
