// A workspace as records: a head, and for each picture its file and the work on it. An edit writes
// only the pictures that it has changed, and another tab reads only those.

import {
  createWorkspace,
  type SavedPicture,
  type SavedWork,
  type Segmenter,
  type Workspace,
} from "cmmh";

import { collection } from "./storage";

type PictureRecord = Omit<SavedPicture, "file">;

interface Head extends Pick<SavedWork, "version" | "next" | "classes"> {
  /** Starting afresh counts ids from 1 again, so it begins a new epoch, with no history. */
  epoch: number;
}

const heads = collection<Head>("work");
const pictures = collection<PictureRecord>("picture");
const files = collection<Blob>("file");

const storedHead = () => heads.all.peek().get("head");

export const hasStoredWork = () => storedHead() !== undefined;

/** A workspace, and the records that it last agreed with. Use it only in a transaction. */
export class RecordedWork {
  readonly workspace: Workspace;
  readonly #epoch: number;
  #head?: Head;
  /** For each picture's record, what `saved` gave for the same state. */
  #agreed = new Map<PictureRecord, SavedPicture>();

  private constructor(workspace: Workspace, epoch: number) {
    this.workspace = workspace;
    this.#epoch = epoch;
  }

  /** The work in the records. */
  static async open(segmenter: Segmenter): Promise<RecordedWork> {
    const head = storedHead();
    if (!head) return RecordedWork.begin(segmenter);
    const work = new RecordedWork(await createWorkspace(segmenter, savedWork(head)), head.epoch);
    work.#agree();
    return work;
  }

  /** Work that is not in the records yet. */
  static async begin(segmenter: Segmenter, from?: SavedWork): Promise<RecordedWork> {
    return new RecordedWork(await createWorkspace(segmenter, from), Math.random());
  }

  /** Whether the records now hold some other body of work, or none. */
  get isSuperseded(): boolean {
    return storedHead()?.epoch !== this.#head?.epoch;
  }

  /** Brings the workspace up to date with the records. */
  async read(): Promise<void> {
    const [head, stored] = [storedHead(), [...pictures.all.peek().values()]];
    const agrees =
      stored.length === this.#agreed.size && stored.every((one) => this.#agreed.has(one));
    if (!head || (head === this.#head && agrees)) return;
    await this.workspace.sync(savedWork(head, this.#agreed));
    this.#agree();
  }

  /** Brings the records up to date with the workspace. */
  write(): void {
    const { version, next, classes, pictures: present } = this.workspace.saved();
    const head = { version, next, classes, epoch: this.#epoch };
    const isUntouched = !this.#head && next.picture === 1 && next.class === 1;
    if (isUntouched) return;
    if (JSON.stringify(head) !== JSON.stringify(this.#head)) heads.set(["head", head]);

    const [agreed, ids] = [new Set(this.#agreed.values()), new Set(present.map(({ id }) => id))];
    const changed = present.filter((picture) => !agreed.has(picture));
    const gone = [...agreed]
      .filter(({ id }) => !ids.has(id))
      .map(({ id }) => [id, undefined] as const);
    const added = changed.filter(({ id }) => !files.all.peek().has(String(id)));
    pictures.set(...gone, ...changed.map(({ file, ...record }) => [record.id, record] as const));
    files.set(...gone, ...added.map(({ id, file }) => [id, file] as const));
    this.#agree();
  }

  #agree(): void {
    const stored = pictures.all.peek();
    const own = this.workspace.saved().pictures;
    this.#head = storedHead();
    this.#agreed = new Map(own.map((picture) => [stored.get(String(picture.id))!, picture]));
  }
}

function savedWork({ epoch, ...head }: Head, agreed?: Map<PictureRecord, SavedPicture>): SavedWork {
  const whole = (record: PictureRecord) =>
    agreed?.get(record) ?? { ...record, file: files.all.peek().get(String(record.id))! };
  return {
    ...head,
    pictures: [...pictures.all.peek().values()].sort((a, b) => a.id - b.id).map(whole),
  };
}
