import { Engine, NeedsTools } from "./engine.js";
import { CmmhError, unlessAborted } from "./errors.js";
import type { Files } from "./files.js";
import type { Control, Options } from "./options.js";
import { sendable } from "./platform.js";
import type { HandleArgument } from "./protocol.js";
import type { Calls } from "./worker/calls.js";

/** An object in wasm memory. */
interface Held {
  free(): void;
}

type Name = keyof Calls;
type Answer<N extends Name> = Awaited<ReturnType<Calls[N]>>;
type WithHandles<List extends unknown[]> = {
  [I in keyof List]: NonNullable<List[I]> extends Held
    ? Handle<NonNullable<List[I]>> | Extract<List[I], undefined>
    : List[I];
};
/** A worker call's parameters, with a handle in place of each wasm object. */
type Args<N extends Name> = WithHandles<Parameters<Calls[N]>>;

/** Stands for an object in the worker. It is freed by `Channel.release`, or when collected. */
export class Handle<T = Held> {
  declare readonly type?: T;
  /** The workers that have the object. Any others make it anew. */
  engine?: Engine;
  released = false;

  constructor(
    readonly id: number,
    readonly name: Name,
    readonly args: () => unknown[],
  ) {}
}

interface CallControl extends Control {
  /** Whether one of its stages may take longer than starting new workers does. */
  isLong?: boolean;
}

/** How long a cancelled call has to stop by itself, before its workers may be ended. */
const GRACE_MS = 15;

/** From this working size on, a stage takes longer than starting new workers. */
const LONG_PIXELS = 1e6;

/** The control of a call that segments with these options. */
export function segmenting({ workingPixels = 0 }: Options, control: Control): CallControl {
  return { ...control, isLong: workingPixels >= LONG_PIXELS };
}

/** Counted across segmenters, so that one's handle can never stand for another's object. */
let nextId = 0;

/** Typed calls to the worker, one at a time, on workers that are replaced after a fault. */
export class Channel {
  /** How often the workers have been replaced after a fault. */
  restarts = 0;
  readonly #files: Files;
  #engine: Engine;
  /** How many threads the next workers get. */
  #nextThreads: number;
  #withTools: boolean;
  #queue: Promise<unknown> = Promise.resolve();
  /**
   * For each handle that has been made and not freed, the milliseconds of work that would go with
   * the workers. Only a session can be made again whole: a workspace would lose its undo.
   */
  readonly #worth = new Map<number, number>();
  #disposed?: CmmhError;
  readonly #forgotten = new FinalizationRegistry<number>((id) => this.#free(id));

  constructor(files: Files, engine: Engine, withTools: boolean) {
    this.#withTools = withTools;
    this.#files = files;
    this.#engine = engine;
    this.#nextThreads = engine.threads;
  }

  get threads(): number {
    return this.#engine.threads;
  }

  /** Runs one of the functions in worker/calls.ts. */
  call<N extends Name>(name: N, args: Args<N>, control: CallControl = {}): Promise<Answer<N>> {
    const send = () => this.#send(name, args, control) as Promise<Answer<N>>;
    return this.#enqueue(args, send, control);
  }

  /**
   * Runs a function that returns a wasm object, and leaves that in the worker.
   *
   * If the workers are replaced, `args` is asked again and the object made anew before its next
   * use. So it should return whatever brings back the object's latest state.
   */
  async hold<N extends Name>(
    name: N,
    args: () => Args<N>,
    control: Control = {},
  ): Promise<Handle<Answer<N>>> {
    const handle = new Handle<Answer<N>>(nextId++, name, args);
    const began = performance.now();
    try {
      await this.#enqueue(args(), () => this.#make(handle, control), control);
    } catch (thrown) {
      // A cancelled call may still run to its end.
      this.release(handle);
      throw thrown;
    }
    this.#worth.set(handle.id, name === "open" ? performance.now() - began : Infinity);
    this.#forgotten.register(handle, handle.id);
    return handle;
  }

  /** Frees an object, after the calls that are already waiting. */
  release(handle: Handle<unknown>): void {
    handle.released = true;
    this.#free(handle.id);
  }

  dispose(): void {
    this.#disposed = new CmmhError("closed", "the segmenter has been disposed");
    this.#engine.end(this.#disposed);
    this.#files.release();
  }

  #free(id: number): void {
    this.#worth.delete(id);
    this.#queue = this.#queue.then(() => this.#engine.release(id));
  }

  #enqueue<T>(args: unknown[], job: () => Promise<T>, { signal }: Control): Promise<T> {
    if (args.some((arg) => arg instanceof Handle && arg.released)) {
      return Promise.reject(new CmmhError("closed", "what this call needs has been closed"));
    }
    const done = this.#queue.then(async () => {
      signal?.throwIfAborted();
      return this.#run(() => this.#withToolsIfNeeded(job));
    });
    // The queue must not keep the result alive.
    this.#queue = done.then(ignore, ignore);
    return unlessAborted(done, signal);
  }

  /** Runs a job, and if threads fail it, runs it again without them. */
  async #run<T>(job: () => Promise<T>): Promise<T> {
    await this.#revive();
    const { threads } = this.#engine;
    try {
      return await job();
    } catch (first) {
      if (!this.#engine.hasFailed || threads === 1) throw first;
      // Some browsers trap when shared memory grows (Safari 26.2), and would on every large picture.
      this.#nextThreads = 1;
      try {
        await this.#revive();
        return await job();
      } catch (second) {
        if (!this.#engine.hasFailed || this.#disposed) throw second;
        // The threads were not to blame.
        this.#nextThreads = threads;
        throw first;
      }
    }
  }

  /** Runs a job. If a lean build cannot, new workers take over, and make the handles' objects anew. */
  async #withToolsIfNeeded<T>(job: () => Promise<T>): Promise<T> {
    try {
      return await job();
    } catch (thrown) {
      if (!(thrown instanceof NeedsTools)) throw thrown;
    }
    // If the download fails, the lean workers carry on.
    const engine = await Engine.start(this.#files, this.#nextThreads, true);
    this.#engine.end(new CmmhError("closed", "the workers have been replaced"));
    [this.#engine, this.#withTools] = [engine, true];
    await this.#revive();
    return job();
  }

  async #revive(): Promise<void> {
    if (this.#engine.ended && !this.#disposed) {
      const { hasFailed } = this.#engine;
      this.#engine = await Engine.start(this.#files, this.#nextThreads, this.#withTools);
      if (hasFailed) this.restarts++;
    }
    if (this.#disposed) {
      this.#engine.end(this.#disposed);
      throw this.#disposed;
    }
  }

  async #make(handle: Handle<unknown>, control: Control): Promise<void> {
    await this.#send(handle.name, handle.args(), control, handle.id);
    handle.engine = this.#engine;
  }

  async #send(name: Name, given: unknown[], control: CallControl, holdAs?: number) {
    const { signal, onProgress, isLong } = control;
    const engine = this.#engine;
    for (const arg of given) {
      if (arg instanceof Handle && arg.engine !== engine) await this.#make(arg, {});
    }
    const args = (await sendable(given)).map((arg) =>
      arg instanceof Handle ? ({ heldAs: arg.id } satisfies HandleArgument) : arg,
    );

    signal?.throwIfAborted();
    let grace: ReturnType<typeof setTimeout> | undefined;
    // Without shared memory, a worker hears nothing until its stage ends. It gets as long as the work
    // that it holds has taken, and then others take over.
    const abandon = () => {
      const worth = [...this.#worth.values()].reduce((sum, ms) => sum + ms, 0);
      if (worth < Infinity)
        grace = setTimeout(() => engine.end(new CmmhError("cancelled", "cancelled")), worth);
    };
    const abort = () => {
      engine.abort();
      if (isLong) grace = setTimeout(abandon, GRACE_MS);
    };
    signal?.addEventListener("abort", abort);
    const began = performance.now();
    try {
      const call = { type: "call", name, args, holdAs, wantsProgress: !!onProgress } as const;
      const answer = await engine.request(call, (progress) => {
        if (!signal?.aborted) onProgress?.(progress);
      });
      for (const { id } of given.filter((arg) => arg instanceof Handle)) {
        const worth = this.#worth.get(id);
        if (worth !== undefined) this.#worth.set(id, worth + performance.now() - began);
      }
      return answer;
    } finally {
      clearTimeout(grace);
      signal?.removeEventListener("abort", abort);
    }
  }
}

function ignore(): void {}
