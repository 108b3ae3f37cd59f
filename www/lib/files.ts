import { download } from "./download.js";

/** Where the package's files are served. By default they lie beside its script. */
export interface FileUrls {
  /** `worker.js` */
  worker?: string | URL;
  /** `plain.wasm`, which runs on one thread. */
  wasm?: string | URL;
  /** `threads.wasm`, which runs on a pool. */
  threadsWasm?: string | URL;
  /** `weights.safetensors`, fetched when the options first need it. */
  weights?: string | URL;
}

function compile(response: Response): Promise<WebAssembly.Module> {
  // Streaming is faster, but insists on a type that not every host sends.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : response.arrayBuffer().then((bytes) => WebAssembly.compile(bytes));
}

/** @internal The package's files, kept once loaded so that a restart fetches none again. */
export class Files {
  readonly weights: { url: string; preload: boolean };
  readonly #worker: string;
  readonly #wasm: Record<"plain" | "threads", string>;
  readonly #modules: { plain?: WebAssembly.Module; threads?: WebAssembly.Module } = {};
  #workerCopy?: string;

  constructor(urls: FileUrls, preload: boolean) {
    // A worker would resolve a relative URL against its own.
    const absolute = (url: string | URL) =>
      new URL(url, globalThis.document?.baseURI ?? location.href).href;
    // Bundlers find and copy the files by exactly this form of `new URL`.
    this.#worker = absolute(urls.worker ?? new URL("./worker.js", import.meta.url));
    const url = absolute(urls.weights ?? new URL("./weights.safetensors", import.meta.url));
    this.weights = { url, preload };
    this.#wasm = {
      plain: absolute(urls.wasm ?? new URL("./plain.wasm", import.meta.url)),
      threads: absolute(urls.threadsWasm ?? new URL("./threads.wasm", import.meta.url)),
    };
  }

  async module(variant: "plain" | "threads"): Promise<WebAssembly.Module> {
    return (this.#modules[variant] ??= await download(this.#wasm[variant], compile));
  }

  /** A URL from which a worker may start: one of the page's own origin. */
  async worker(): Promise<string> {
    if (new URL(this.#worker).origin === location.origin) return this.#worker;
    // The whole text is copied, because WebKit fails on a blob that only imports it.
    return (this.#workerCopy ??= await download(this.#worker, async (response) =>
      URL.createObjectURL(new Blob([await response.text()], { type: "text/javascript" })),
    ));
  }

  release(): void {
    if (this.#workerCopy) URL.revokeObjectURL(this.#workerCopy);
  }
}
