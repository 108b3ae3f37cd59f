import { CmmhError, explain } from "./errors.js";
import type { Files } from "./files.js";
import type { Progress } from "./options.js";
import type { Reply, Request } from "./protocol.js";

interface Pending {
  resolve: (value: unknown) => void;
  reject: (error: CmmhError) => void;
  onProgress?: (progress: Progress) => void;
}

/**
 * One set of workers: the one that takes calls, and its pool.
 *
 * This thread owns them all. While the first worker waits for the pool it hears no events, so it
 * could never learn that a pool thread has died.
 */
export class Engine {
  /** Why the workers have ended, once they have. */
  ended?: CmmhError;
  readonly threads: number;
  readonly #caller: Worker;
  readonly #pool: Worker[];
  #module?: WebAssembly.Module;
  #cancelFlag?: Uint8Array;
  #pending?: Pending;

  /** Starts on `threads` threads, or on one if the pool cannot be had. */
  static async start(files: Files, threads: number): Promise<Engine> {
    // WebKitGTK can be isolated and still lack shared memory.
    if (threads > 1 && globalThis.crossOriginIsolated && "SharedArrayBuffer" in globalThis) {
      try {
        return await Engine.#start(files, threads);
      } catch (thrown) {
        // One thread for good would hide a passing fault of the network.
        if (thrown instanceof CmmhError && thrown.code === "download") throw thrown;
      }
    }
    return Engine.#start(files, 1);
  }

  static async #start(files: Files, threads: number): Promise<Engine> {
    let engine: Engine | undefined;
    try {
      engine = new Engine(await files.worker(), threads);
      engine.#caller.postMessage({ type: "weights", ...files.weights } satisfies Request);
      const module = (engine.#module = await files.module(threads > 1 ? "threads" : "plain"));
      await engine.request({ type: "start", module, threads });
      return engine;
    } catch (thrown) {
      const error = explain(thrown, "unavailable", "could not start the workers");
      engine?.end(error);
      throw error;
    }
  }

  private constructor(url: string, threads: number) {
    const spawn = (name: string) => {
      const worker = new Worker(url, { type: "module", name });
      worker.onmessage = (event: MessageEvent<Reply>) => this.#hear(event.data);
      worker.onmessageerror = () =>
        this.end(new CmmhError("out-of-memory", "a result could not be received"));
      worker.onerror = (event) => {
        event.preventDefault();
        // An event without a message means that the script never ran.
        this.end(
          event.message
            ? new CmmhError("internal", `a worker failed: ${event.message}`)
            : new CmmhError("download", `could not load the worker ${url}`),
        );
      };
      return worker;
    };
    this.threads = threads;
    this.#caller = spawn("cmmh");
    this.#pool = Array.from({ length: threads > 1 ? threads : 0 }, () => spawn("cmmh pool"));
  }

  /** Sends a request and waits for its answer. The one before it must have been answered. */
  request(request: Request, onProgress?: Pending["onProgress"]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.ended) return reject(this.ended);
      if (this.#cancelFlag) Atomics.store(this.#cancelFlag, 0, 0);
      try {
        this.#caller.postMessage(request);
        this.#pending = { resolve, reject, onProgress };
      } catch (thrown) {
        reject(explain(thrown, "bad-input", "an argument cannot be sent to the worker"));
      }
    });
  }

  /** Asks the running call to stop. It is still answered. */
  abort(): void {
    if (this.#cancelFlag) Atomics.store(this.#cancelFlag, 0, 1);
    this.#caller.postMessage({ type: "abort" } satisfies Request);
  }

  release(id: number): void {
    this.#caller.postMessage({ type: "release", id } satisfies Request);
  }

  /** Ends the workers, and rejects the running call with `reason`. */
  end(reason: CmmhError): void {
    this.ended ??= reason;
    for (const worker of [this.#caller, ...this.#pool]) worker.terminate();
    this.#cancelFlag = undefined;
    this.#settle()?.reject(reason);
  }

  #settle(): Pending | undefined {
    const pending = this.#pending;
    this.#pending = undefined;
    return pending;
  }

  #hear(reply: Reply): void {
    switch (reply.type) {
      case "invite": {
        const { memory, receiver, cancelAddress } = reply;
        this.#cancelFlag = new Uint8Array(memory.buffer, cancelAddress, 1);
        const join: Request = { type: "join", module: this.#module!, memory, receiver };
        return this.#pool.forEach((worker) => worker.postMessage(join));
      }
      case "progress":
        return this.#pending?.onProgress?.(reply.progress);
      case "done":
        return this.#settle()?.resolve(reply.value);
      case "error": {
        const error = new CmmhError(reply.code, reply.message);
        return reply.fatal ? this.end(error) : this.#settle()?.reject(error);
      }
    }
  }
}
