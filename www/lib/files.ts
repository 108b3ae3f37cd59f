import { download } from "./download.js";
import { explain } from "./errors.js";

/** Where the package's files are served. By default they lie beside its script. */
export interface FileUrls {
  /** `worker.js` */
  worker?: string | URL;
  /** `plain.wasm`, which runs on one thread. */
  wasm?: string | URL;
  /** `threads.wasm`, which runs on a pool. */
  threadsWasm?: string | URL;
  /** `weights.safetensors` or a model of your own, fetched when a stage first needs it. */
  weights?: string | URL;
}

/** A module with nothing in it but the type of a function that takes a SIMD vector. */
const SMALLEST_SIMD_MODULE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 1, 0x7b, 0];

async function compile(response: Response): Promise<WebAssembly.Module> {
  try {
    // Streaming is faster, but insists on a type that not every host sends.
    return await (response.headers.get("content-type") === "application/wasm"
      ? WebAssembly.compileStreaming(response)
      : WebAssembly.compile(await response.arrayBuffer()));
  } catch (thrown) {
    // The file is at fault only if this browser, under this page's policy, compiles others.
    try {
      await WebAssembly.compile(new Uint8Array(SMALLEST_SIMD_MODULE));
    } catch (refusal) {
      throw explain(refusal, "unavailable", "WebAssembly with SIMD is missing or forbidden here");
    }
    throw thrown;
  }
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
    const absolute = (url: string | URL) => {
      try {
        return new URL(url, globalThis.document?.baseURI ?? location.href).href;
      } catch (thrown) {
        throw explain(thrown, "bad-option", "`urls` must hold URLs");
      }
    };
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
