import { download } from "./download.js";
import { explain } from "./errors.js";
import { absolute, nodeModule } from "./platform.js";
import type { Build } from "./protocol.js";

/** Where the package's files are served. By default they lie beside its script. */
export interface FileUrls {
  /** `worker.js` */
  worker?: string | URL;
  /** `plain.wasm`, which runs on one thread. */
  wasm?: string | URL;
  /** `threads.wasm`, which runs on a pool. */
  threadsWasm?: string | URL;
  /** `lean-plain.wasm`, which only segments. If only `wasm` is given, that serves for it. */
  leanWasm?: string | URL;
  /** `lean-threads.wasm`. If only `threadsWasm` is given, that serves for it. */
  leanThreadsWasm?: string | URL;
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
  readonly #wasm: Record<Build, string | undefined>;
  readonly #modules: Partial<Record<Build, WebAssembly.Module>> = {};
  #workerCopy?: string;

  constructor(urls: FileUrls, preload: boolean) {
    // A worker would resolve a relative URL against its own.
    const checked = (url: string | URL) => {
      try {
        return absolute(url);
      } catch (thrown) {
        throw explain(thrown, "bad-option", "`urls` must hold URLs");
      }
    };
    // Bundlers find and copy the files by exactly this form of `new URL`.
    this.#worker = checked(urls.worker ?? new URL("./worker.js", import.meta.url));
    const url = checked(urls.weights ?? new URL("./weights.safetensors", import.meta.url));
    this.weights = { url, preload };
    const leanPlain =
      urls.leanWasm ?? (!urls.wasm && new URL("./lean-plain.wasm", import.meta.url));
    const leanThreads =
      urls.leanThreadsWasm ??
      (!urls.threadsWasm && new URL("./lean-threads.wasm", import.meta.url));
    this.#wasm = {
      "lean-plain": leanPlain ? checked(leanPlain) : undefined,
      "lean-threads": leanThreads ? checked(leanThreads) : undefined,
      plain: checked(urls.wasm ?? new URL("./plain.wasm", import.meta.url)),
      threads: checked(urls.threadsWasm ?? new URL("./threads.wasm", import.meta.url)),
    };
  }

  /** The smallest build that will do. */
  build(variant: "plain" | "threads", withTools: boolean): Build {
    return withTools || !this.#wasm[`lean-${variant}`] ? variant : `lean-${variant}`;
  }

  async module(build: Build): Promise<WebAssembly.Module> {
    return (this.#modules[build] ??= await download(this.#wasm[build]!, compile));
  }

  /** A URL from which a worker may start: one of the page's own origin. */
  async worker(): Promise<string> {
    if (nodeModule || new URL(this.#worker).origin === location.origin) return this.#worker;
    // The whole text is copied, because WebKit fails on a blob that only imports it.
    return (this.#workerCopy ??= await download(this.#worker, async (response) =>
      URL.createObjectURL(new Blob([await response.text()], { type: "text/javascript" })),
    ));
  }

  release(): void {
    if (this.#workerCopy) URL.revokeObjectURL(this.#workerCopy);
  }
}
