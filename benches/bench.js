// What the rows measure with. Each tool is built or started when a row first needs it.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";

import { launchChromium } from "../scripts/chromium.js";
import { pythonWith } from "../scripts/python.js";
import { serve } from "../scripts/serve.js";
import { root, run } from "../scripts/shell.js";

/** @typedef {{ ms: number, stages: { stage: string, elapsed: number }[] }} Timing */

export const SCRATCH = join(root, "target/bench");
export const MATTES = join(root, "../shared/mattes");

/** @param {number[]} values */
export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * @param {string} program
 * @param {string[]} args
 */
export function output(program, args) {
  return run(program, args, { stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 28 });
}

export class Bench {
  /** @type {Map<string, any>} */
  #made = new Map();
  /** @type {(() => unknown)[]} */
  #closers = [];

  /**
   * @param {string[]} pictures The pictures to time, all in one folder.
   * @param {boolean} keepBuild Whether to take pkg/ and dist/ as they are.
   */
  constructor(pictures, keepBuild) {
    this.pictures = pictures;
    this.keepBuild = keepBuild;
    mkdirSync(SCRATCH, { recursive: true });
  }

  /**
   * @template T
   * @param {string} key
   * @param {() => T} make
   * @returns {T}
   */
  #once(key, make) {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key);
  }

  get python() {
    return this.#once("python", () => pythonWith("benches/requirements.txt"));
  }

  /**
   * The median milliseconds of one call of a peer.
   * @param {"opencv" | "scikit-image" | "mean-shift" | "matting"} name
   */
  peer(name, pictures = this.pictures) {
    return this.#once(`${name} ${pictures}`, () =>
      median(JSON.parse(output(this.python, ["benches/peers.py", name, ...pictures]))),
    );
  }

  /**
   * A large JPEG made from small pictures.
   * @param {"enlarge" | "mosaic"} how
   * @param {[number, number]} size
   * @param {string[]} from
   */
  large(how, size, from) {
    const hash = createHash("sha256").update(String(from)).digest("hex").slice(0, 8);
    const path = join(SCRATCH, `${how}-${size.join("x")}-${hash}.jpg`);
    const args = ["benches/peers.py", how, ...size.map(String), path, ...from];
    if (!existsSync(path)) run(this.python, args);
    return path;
  }

  /**
   * The path of an optimised native program.
   * @param {"stages" | "cmmh"} name
   * @returns {string}
   */
  program(name) {
    return this.#once(name, () => {
      const target = name === "cmmh" ? "--bin" : "--bench";
      const build = [
        "build",
        "--release",
        target,
        name,
        "--message-format=json-render-diagnostics",
      ];
      const messages = output("cargo", build).trim().split("\n");
      const artifacts = messages.map((line) => JSON.parse(line));
      return artifacts.find((made) => made.executable && made.target.name === name).executable;
    });
  }

  /**
   * @param {string} preset
   * @param {number} threads
   * @returns {Timing[]}
   */
  native(preset, threads) {
    const lines = output(this.program("stages"), [String(threads), preset, ...this.pictures]);
    return JSON.parse(`[${lines.trim().split("\n")}]`);
  }

  /** Chromium, and the address of a server with the site at its root. */
  web() {
    return this.#once("web", async () => {
      if (!this.keepBuild) run(process.execPath, ["scripts/build.js"]);
      const server = await serve({
        "/": join(root, "dist"),
        "/pkg/": join(root, "pkg"),
        "/benches/": join(root, "benches"),
        "/support/": join(root, "tests/support"),
        "/small/": dirname(this.pictures[0]),
        "/large/": SCRATCH,
        ...(existsSync(MATTES) && { "/mattes/": MATTES }),
      });
      const browser = await launchChromium(["--use-fake-device-for-media-stream=fps=60"]);
      this.#closers.push(server.close, () => browser.close());
      // A browser that has just started keeps the cores busy for a few seconds.
      await browser.newPage();
      await setTimeout(5000);
      return { browser, url: server.url };
    });
  }

  /**
   * Calls a function of benches/in-page.js in a new tab, with the URLs of `pictures` first.
   * @param {keyof typeof import("./in-page.js")} name
   * @param {string[]} pictures
   * @param {unknown[]} rest
   */
  async inPage(name, pictures, ...rest) {
    const { browser, url } = await this.web();
    const urls = pictures.map((path) => {
      const folder = { [SCRATCH]: "large", [MATTES]: "mattes" }[dirname(path)] ?? "small";
      return `/${folder}/${encodeURIComponent(basename(path))}`;
    });
    const page = await browser.newPage();
    await page.goto(`${url}support/blank.html`);
    const result = await page.evaluate(
      async ({ script, name, args }) => (await import(script))[name](...args),
      { script: "/benches/in-page.js", name, args: [urls, ...rest] },
    );
    await page.close();
    return result;
  }

  async close() {
    for (const close of this.#closers) await close();
  }
}
