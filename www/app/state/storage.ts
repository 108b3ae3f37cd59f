// Everything that the page keeps, as records in IndexedDB. The database owns them: a tab changes
// them only in a transaction, which waits for other tabs and first reads what those have written.

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { createStore, promisifyRequest } from "idb-keyval";

import { report } from "./notices";

/** The version of this layout. Version 1 is in legacy.ts. */
const LAYOUT = 2;
const INDEX = "index";
const RECORD = "record:";
const NAME = "cmmh-records";

/** Says which records there are, and lets a tab read only those that have changed. */
interface Index {
  layout: number;
  /** Each write has a random stamp. This is that of the last. */
  stamp: number;
  /** For each record, the stamp of the write that gave it its value. */
  records: Map<string, number>;
}

export const database = createStore("cmmh", "page");

const records = signal<ReadonlyMap<string, unknown>>(new Map());
/** The index as this tab last read or wrote it. */
let known: Index = { layout: LAYOUT, stamp: 0, records: new Map() };
/** Records that have changed here, and that the database does not have yet. */
const unwritten = new Set<string>();
/** Keys of an earlier layout, which go in the same write as the records that replace them. */
const retired = new Set<string>();
/** A detached tab works on in memory, because writing would destroy something. */
let isDetached = false;

/** What is `unstored` would be lost by closing the page. */
export const storage = signal<"stored" | "storing" | "unstored">("stored");

const otherTabs = new BroadcastChannel(NAME);

/** Stops this tab from reading or writing the database, and tells the user. */
export function detach(cause: unknown): void {
  if (isDetached) return;
  isDetached = true;
  report(cause, "The work kept in this browser could not be read, so save new work to a file");
}

async function indexIn(store: IDBObjectStore): Promise<Index> {
  const index = await promisifyRequest<Index | undefined>(store.get(INDEX));
  if (index && index.layout !== LAYOUT) throw new Error("a newer version of this page stored it");
  return index ?? { layout: LAYOUT, stamp: 0, records: new Map() };
}

async function read(store: IDBObjectStore): Promise<void> {
  const index = await indexIn(store);
  if (index.stamp === known.stamp) return;
  if (unwritten.size > 0) throw new Error("another tab has changed it meanwhile");
  if (index.stamp === 0) {
    // The browser has cleared its storage, and this tab has the only copy.
    known = index;
    return records.peek().forEach((_, key) => unwritten.add(key));
  }
  const latest = async ([key, stamp]: [string, number]) => {
    if (known.records.get(key) === stamp) return [key, records.peek().get(key)] as const;
    return [key, await promisifyRequest(store.get(RECORD + key))] as const;
  };
  const values = new Map(await Promise.all([...index.records].map(latest)));
  known = index;
  records.value = values;
}

async function write(store: IDBObjectStore): Promise<void> {
  // Locks exist only on https and localhost. Elsewhere this check alone guards the other tab's work.
  if ((await indexIn(store)).stamp !== known.stamp) throw new Error("another tab has changed it");
  const index = { layout: LAYOUT, stamp: 1 + Math.random(), records: new Map(known.records) };
  try {
    for (const key of retired) store.delete(key);
    for (const key of unwritten) {
      if (records.peek().has(key)) {
        store.put(records.peek().get(key), RECORD + key);
        index.records.set(key, index.stamp);
      } else {
        store.delete(RECORD + key);
        index.records.delete(key);
      }
    }
    store.put(index, INDEX);
  } catch (thrown) {
    store.transaction.abort();
    throw thrown;
  }
  await promisifyRequest(store.transaction);
  known = index;
  unwritten.clear();
  retired.clear();
}

/** A write that fails, as when the disk is full, is tried again with the next. */
async function flush(): Promise<void> {
  if (unwritten.size === 0) return;
  if (isDetached) return void (storage.value = "unstored");
  try {
    await database("readwrite", write);
    storage.value = "stored";
    otherTabs.postMessage("written");
  } catch (error) {
    if (storage.peek() !== "unstored")
      report(error, "This browser could not keep your work, so save it to a file");
    storage.value = "unstored";
  }
}

let queue: Promise<unknown> = Promise.resolve();

/** Runs `action` on the latest records, alone among all tabs, and then stores what it has changed. */
export function transact<T>(action: () => T | Promise<T>): Promise<T> {
  async function run() {
    if (!isDetached)
      await Promise.resolve()
        .then(() => database("readonly", read))
        .catch(detach);
    try {
      return await action();
    } finally {
      await flush();
    }
  }
  // A browser that blocks site data refuses the lock before `run` is called, as it does the database.
  let hasRun = false;
  const locked = async () => navigator.locks.request(NAME, () => ((hasRun = true), run()));
  const done = queue.then(() =>
    locked().catch((error) => (hasRun ? Promise.reject(error) : run())),
  );
  queue = done.catch(() => {});
  return done;
}

/** Calls `listener` when another tab has written. A transaction then sees what it wrote. */
export function onOtherTabsWrite(listener: () => void): void {
  otherTabs.addEventListener("message", listener);
}

/** Gives records new values, or removes those whose value is undefined. Only in a transaction. */
function change(changes: [key: string, value: unknown][]): void {
  if (changes.length === 0) return;
  const next = new Map(records.peek());
  for (const [key, value] of changes) {
    if (value === undefined) next.delete(key);
    else next.set(key, value);
    unwritten.add(key);
  }
  batch(() => {
    records.value = next;
    if (storage.peek() === "stored") storage.value = "storing";
  });
}

/** Removes every record. Only in a transaction. */
export function removeEverything(): void {
  change([...records.peek().keys()].map((key) => [key, undefined]));
}

/** Has the present transaction's write delete these keys of an earlier layout. */
export function retire(keys: string[]): void {
  for (const key of keys) retired.add(key);
}

/** Records of one kind, by their ids. They can be changed only in a transaction. */
export interface Collection<T> {
  /** It is the same map until one of these records changes. */
  all: ReadonlySignal<ReadonlyMap<string, T>>;
  /** Undefined removes a record. */
  set(...changes: (readonly [id: string | number, value: T | undefined])[]): void;
}

export function collection<T>(kind: string): Collection<T> {
  const prefix = `${kind}/`;
  let last = new Map<string, T>();
  const all = computed(() => {
    const own = [...records.value].filter(([key]) => key.startsWith(prefix));
    const next = new Map(own.map(([key, value]) => [key.slice(prefix.length), value as T]));
    const isSame =
      next.size === last.size && [...next].every(([id, value]) => last.get(id) === value);
    return isSame ? last : (last = next);
  });
  return { all, set: (...changes) => change(changes.map(([id, value]) => [prefix + id, value])) };
}

/** A choice of the user's. It shows at once, and the latest is stored as soon as may be. */
export function setting<T>(name: string, fallback: T) {
  const key = `setting/${name}`;
  const pending = signal<{ value: T }>();
  const value = computed(
    () => (pending.value ?? (records.value.get(key) as { value: T }) ?? { value: fallback }).value,
  );
  function set(next: T): void {
    const isWaiting = pending.peek() !== undefined;
    pending.value = { value: next };
    if (isWaiting) return;
    void transact(() =>
      batch(() => {
        change([[key, pending.peek()]]);
        pending.value = undefined;
      }),
    );
  }
  return {
    fallback,
    get value(): T {
      return value.value;
    },
    set value(next: T) {
      set(next);
    },
  };
}

let hasAsked = false;

/** Asks the browser not to clear the database when it is short of space. Firefox asks the user. */
export function askToPersist(): void {
  if (!hasAsked) void navigator.storage?.persist?.().catch(() => {});
  hasAsked = true;
}

addEventListener("beforeunload", (event) => {
  // A setting is not worth a question.
  if ([...unwritten].some((key) => !key.startsWith("setting/"))) event.preventDefault();
});
