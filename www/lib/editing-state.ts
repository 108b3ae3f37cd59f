// The page's copy of a workspace, which outlives the workers. The worker reports what each edit
// has changed, and leaves out the shapes that it has sent before.

import type { SavedPicture, SavedWork, WorkPicture, WorkState } from "./editing-types.js";
import type { Update } from "./generated/types.js";

/** @internal */
export class Mirror {
  state: WorkState = { classes: [], pictures: [], canUndo: false, canRedo: false };
  /** By id. Those of removed pictures stay, since undo can bring them back. */
  readonly files = new Map<number, Blob>();
  #head?: Pick<SavedWork, "version" | "next">;
  readonly #records = new WeakMap<WorkPicture, SavedPicture>();

  /** A picture keeps the file that it has, so that a caller need not open it again. */
  offerFile(id: number, file: Blob): void {
    if (!this.files.has(id)) this.files.set(id, file);
  }

  apply({ version, next, canUndo, canRedo, classes, order, changed }: Update): void {
    const pictures = new Map(this.state.pictures.map((picture) => [picture.id, picture]));
    for (const update of changed) {
      const before = pictures.get(update.id);
      const objects = new Map(before?.objects.map((object) => [object.id, object]));
      pictures.set(update.id, {
        ...update,
        file: this.files.get(update.id)!,
        selection: update.selection ?? before!.selection,
        doubt: update.doubt ?? before!.doubt,
        objects: update.objects.map((object) => ({ ...objects.get(object.id)!, ...object })),
      });
    }
    this.#head = { version, next };
    this.state = {
      classes: classes ?? this.state.classes,
      pictures: order.map((id) => pictures.get(id)!),
      canUndo,
      canRedo,
    };
  }

  /** Nothing before the first update. */
  saved(): SavedWork | undefined {
    const { classes, pictures } = this.state;
    return this.#head && { ...this.#head, classes, pictures: pictures.map((p) => this.#record(p)) };
  }

  #record(picture: WorkPicture): SavedPicture {
    const { id, name, file, width, height, selection, doubt, correcting, objects } = picture;
    const record = this.#records.get(picture) ?? {
      ...{ id, name, file, width, height },
      selection: selection.runs,
      ...(correcting !== null && { correcting }),
      ...(doubt.area > 0 && { doubt: doubt.runs }),
      objects: objects.map(({ shape, doubt, ...object }) => ({
        ...object,
        mask: shape.runs,
        ...(doubt && { doubt }),
      })),
    };
    this.#records.set(picture, record);
    return record;
  }
}
