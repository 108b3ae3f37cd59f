import { CmmhError, explain } from "./errors.js";
import type { Files } from "./files.js";
import type { Progress } from "./options.js";
import { spawn, type Thread } from "./platform.js";
import type { Build, Reply, Request } from "./protocol.js";

/** What a call rejects with if it must be made again on a build that has all the tools. */
export class NeedsTools extends Error {}

interface Pending {
  resolve: (value: unknown) => void;
  reject: (error: CmmhError | NeedsTools) => void;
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
  readonly #build: Build;
  readonly #caller: Thread;
  readonly #pool: Thread[];
  #module?: WebAssembly.Module;
  #cancelFlag?: Uint8Array;
  #pending?: Pending;

  /** Starts on `threads` threads, or on one if the pool cannot be had. */
  static async start(files: Files, threads: number, withTools: boolean): Promise<Engine> {
    // WebKitGTK can be isolated and still lack shared memory.
    if (threads > 1 && globalThis.crossOriginIsolated && "SharedArrayBuffer" in globalThis) {
      try {
        return await Engine.#start(files, threads, files.build("threads", withTools));
      } catch (thrown) {
        // One thread for good would hide a passing fault of the network.
        if (thrown instanceof CmmhError && thrown.code === "download") throw thrown;
      }
    }
    return Engine.#start(files, 1, files.build("plain", withTools));
  }

  static async #start(files: Files, threads: number, build: Build): Promise<Engine> {
    let engine: Engine | undefined;
    try {
      engine = new Engine(await files.worker(), threads, build);
      engine.#caller.post({ type: "weights", ...files.weights });
      const module = (engine.#module = await files.module(build));
      await engine.request({ type: "start", build, module, threads });
      return engine;
    } catch (thrown) {
      const error = explain(thrown, "unavailable", "could not start the workers");
      engine?.end(error);
      throw error;
    }
  }

  private constructor(url: string, threads: number, build: Build) {
    const listeners = {
      onReply: (reply: Reply) => this.#hear(reply),
      onLostReply: () => this.end(new CmmhError("out-of-memory", "a result could not be received")),
      onFailure: (message?: string) =>
        this.end(
          message
            ? new CmmhError("internal", `a worker failed: ${message}`)
            : new CmmhError("download", `could not load the worker ${url}`),
        ),
    };
    this.threads = threads;
    this.#build = build;
    this.#caller = spawn(url, "cmmh", listeners);
    const poolSize = threads > 1 ? threads : 0;
    this.#pool = Array.from({ length: poolSize }, () => spawn(url, "cmmh pool", listeners));
  }

  /** Whether the workers have ended for any reason but to stop a cancelled call. */
  get hasFailed(): boolean {
    return this.ended !== undefined && this.ended.code !== "cancelled";
  }

  /** Sends a request and waits for its answer. The one before it must have been answered. */
  request(request: Request, onProgress?: Pending["onProgress"]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.ended) return reject(this.ended);
      if (this.#cancelFlag) Atomics.store(this.#cancelFlag, 0, 0);
      try {
        this.#caller.post(request);
        this.#caller.setAwaited(true);
        this.#pending = { resolve, reject, onProgress };
      } catch (thrown) {
        reject(explain(thrown, "bad-input", "an argument cannot be sent to the worker"));
      }
    });
  }

  /** Asks the running call to stop. It is still answered. */
  abort(): void {
    if (this.#cancelFlag) Atomics.store(this.#cancelFlag, 0, 1);
    this.#caller.post({ type: "abort" });
  }

  release(id: number): void {
    this.#caller.post({ type: "release", id });
  }

  /** Ends the workers, and rejects the running call with `reason`. */
  end(reason: CmmhError): void {
    this.ended ??= reason;
    for (const worker of [this.#caller, ...this.#pool]) worker.end();
    this.#cancelFlag = undefined;
    this.#settle()?.reject(reason);
  }

  #settle(): Pending | undefined {
    const pending = this.#pending;
    this.#pending = undefined;
    this.#caller.setAwaited(false);
    return pending;
  }

  #hear(reply: Reply): void {
    switch (reply.type) {
      case "invite": {
        const { memory, receiver, cancelAddress } = reply;
        this.#cancelFlag = new Uint8Array(memory.buffer, cancelAddress, 1);
        const join: Request = {
          type: "join",
          build: this.#build,
          module: this.#module!,
          memory,
          receiver,
        };
        return this.#pool.forEach((worker) => worker.post(join));
      }
      case "progress":
        return this.#pending?.onProgress?.(reply.progress);
      case "done":
        return this.#settle()?.resolve(reply.value);
      case "needs-tools":
        return this.#settle()?.reject(new NeedsTools());
      case "error": {
        const error = new CmmhError(reply.code, reply.message);
        return reply.fatal ? this.end(error) : this.#settle()?.reject(error);
      }
    }
  }
}
