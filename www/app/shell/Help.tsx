import { X } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { SAMPLES } from "../state/samples";
import { segmenter } from "../state/segmenter";
import { Button } from "../ui/Button";
import { counted } from "../ui/format";

const KEYS: [action: string, ...keys: string[]][] = [
  ["Next, previous picture", "N", "P"],
  ["Zoom in, out, to fit", "+", "−", "0"],
  ["Move the cursor", "←", "↑", "→", "↓"],
  ["Pick at the cursor", "Enter"],
  ["Draw with the cursor, while held", "Space"],
  ["Add, subtract, while held", "Shift", "Alt"],
  ["Object, box, stroke, lasso", "O", "R", "S", "L"],
  ["Segment, polygon, brush, refine", "C", "G", "B", "E"],
  ["Take back a click or a corner", "⌫"],
  ["Shrink, grow the selection", "[", "]"],
  ["Invert, clear the selection", "I", "Esc"],
  ["Fill holes, remove specks", "F", "D"],
  ["Preview, save its cut-out", "U", "X"],
  ["Keep it as an object", "K"],
  ["Keep it in a class", "1", "…", "9"],
  ["Undo, redo", "Ctrl Z", "Ctrl Y"],
  ["Next way of drawing segments", "V"],
  ["Compare with the photograph", "W"],
  ["Finer, coarser hypothesis", ",", "."],
  ["Previous, next step", "PgUp", "PgDn"],
  ["Large type for a projector, in Teach", "L"],
];

export function Help({ onClose }: { onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [threads, setThreads] = useState<number>();
  useLayoutEffect(() => {
    dialog.current?.showModal();
    void segmenter.then((started) => setThreads(started.threads));
  }, []);

  return (
    <dialog ref={dialog} aria-labelledby="help-title" onClose={onClose}>
      <div class="stack">
        <div class="field">
          <h2 id="help-title">Keys and credits</h2>
          <Button icon={X} look="quiet" label="Close" onClick={() => dialog.current?.close()} />
        </div>
        <dl class="keys">
          {KEYS.map(([action, ...keys]) => (
            <div key={action}>
              <dt>{action}</dt>
              <dd>{keys.map((key) => (key === "…" ? key : <kbd key={key}>{key}</kbd>))}</dd>
            </div>
          ))}
        </dl>
        <h3>Your pictures stay here</h3>
        <p>
          Everything runs in this browser{threads && `, on ${counted(threads, "thread")}`}. Nothing
          is uploaded, and your work is kept in the browser’s own storage.
        </p>
        <h3>Credits</h3>
        <p>
          The method is that of Bosch, Gifford, Dress, Lau, Skibo and Christie,{" "}
          <cite>Improved Image Segmentation via Cost Minimization of Multiple Hypotheses</cite>{" "}
          (BMVC 2017). The network learned from openly licensed photographs, as Meta’s SAM 2.1,
          DINOv2 and DETR labelled them, and from the nuclei of the 2018 Data Science Bowl.
        </p>
        <p class="hint">{SAMPLES.map(({ title, credit }) => `${title}: ${credit}.`).join(" ")}</p>
      </div>
    </dialog>
  );
}
