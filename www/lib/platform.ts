// What differs between a browser and Node. Node's modules are asked for at run time, so a bundler
// never sees them.

import { explain } from "./errors.js";
import type { Reply, Request } from "./protocol.js";

interface NodeWorker {
  postMessage(message: unknown): void;
  on(event: string, listener: (value: never) => void): void;
  terminate(): unknown;
  ref(): void;
  unref(): void;
}

interface NodeModules {
  fs: { promises: { readFile(path: URL): Promise<Uint8Array<ArrayBuffer>> } };
  url: { pathToFileURL(path: string): URL };
  worker_threads: {
    Worker: new (url: URL, options: { execArgv: string[] }) => NodeWorker;
    parentPort: MessagePort;
  };
}

type Process = { getBuiltinModule?<Name extends keyof NodeModules>(name: Name): NodeModules[Name] };

/** @internal Gives one of Node's own modules. It is undefined in a browser. */
export const nodeModule =
  typeof location === "undefined"
    ? (globalThis as { process?: Process }).process?.getBuiltinModule
    : undefined;

/** @internal A URL against the page's address. In Node, a path is one against the current folder. */
export function absolute(url: string | URL): string {
  if (!nodeModule) return new URL(url, globalThis.document?.baseURI ?? location.href).href;
  const isPath = typeof url === "string" && !/^[a-z]{2,}:/i.test(url);
  return (isPath ? nodeModule("url").pathToFileURL(url) : new URL(url)).href;
}

/** @internal `fetch`, which in Node reads files too. */
export async function request(url: string, signal?: AbortSignal): Promise<Response> {
  const target = nodeModule && new URL(absolute(url));
  if (target?.protocol !== "file:") return fetch(url, { signal });
  return new Response(await nodeModule!("fs").promises.readFile(target));
}

/** @internal All of a user's file. */
export function readBlob(file: Blob): Promise<ArrayBuffer> {
  return file.arrayBuffer().catch((thrown) => {
    throw explain(thrown, "bad-file", "could not read the file");
  });
}

/**
 * @internal What can be sent to a worker in place of `value`. Node ends the whole process if a worker
 * reads a Blob that another thread opened on a file, so there every Blob is first read into memory.
 */
export async function sendable<T>(value: T, within?: object[]): Promise<T>;
export async function sendable(value: unknown, within: object[] = []): Promise<unknown> {
  if (!nodeModule || !value || typeof value !== "object" || within.includes(value)) return value;
  if (value instanceof Blob) {
    const bytes = await readBlob(value);
    const { type } = value;
    return value instanceof File
      ? new File([bytes], value.name, { type })
      : new Blob([bytes], { type });
  }
  const inner = <T>(part: T) => sendable(part, [...within, value]);
  if (Array.isArray(value)) return Promise.all(value.map(inner));
  if (value instanceof Map) return new Map(await inner([...value]));
  const isPlain = Object.getPrototypeOf(value) === Object.prototype;
  return isPlain ? Object.fromEntries(await inner(Object.entries(value))) : value;
}

/** @internal One worker. */
export interface Thread {
  post(request: Request): void;
  /** Node keeps running for a worker only while it is awaited. */
  setAwaited(isAwaited: boolean): void;
  end(): void;
}

interface Listeners {
  onReply(reply: Reply): void;
  onLostReply(): void;
  /** Without a message, the script never ran. */
  onFailure(message: string | undefined): void;
}

/** @internal */
export function spawn(url: string, name: string, listeners: Listeners): Thread {
  if (nodeModule) {
    // The flags of the main script, such as `--input-type`, are not meant for this one.
    const worker = new (nodeModule("worker_threads").Worker)(new URL(url), { execArgv: [] });
    worker.on("message", listeners.onReply);
    worker.on("messageerror", listeners.onLostReply);
    worker.on("error", ({ message }: Error) => listeners.onFailure(message));
    return {
      post: (request) => worker.postMessage(request),
      setAwaited: (isAwaited) => (isAwaited ? worker.ref() : worker.unref()),
      end: () => void worker.terminate(),
    };
  }
  const worker = new Worker(url, { type: "module", name });
  worker.onmessage = (event: MessageEvent<Reply>) => listeners.onReply(event.data);
  worker.onmessageerror = listeners.onLostReply;
  worker.onerror = (event) => {
    event.preventDefault();
    listeners.onFailure(event.message);
  };
  return {
    post: (request) => worker.postMessage(request),
    setAwaited() {},
    end: () => worker.terminate(),
  };
}
