// What every script needs: the project's folders, and running other programs.

import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Toolchains and finished wasm builds, shared by every checkout on this machine. */
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "cmmh");

/** @typedef {import("node:child_process").SpawnSyncOptions} SpawnOptions */

/**
 * Runs a program in the project's root, and throws unless it succeeds.
 * @param {string} program
 * @param {string[]} args
 * @param {SpawnOptions} [options]
 * @returns {string} What it printed, if `options.stdio` pipes that.
 */
export function run(program, args, options = {}) {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = process.platform === "win32" && program === "npm";
  const result = spawnSync(program, args, { cwd: root, stdio: "inherit", shell, ...options });
  if (result.status !== 0) {
    const reason = result.error?.message ?? `exit status ${result.status ?? result.signal}`;
    throw new Error(`\`${[program, ...args].join(" ")}\` failed: ${reason}`);
  }
  return String(result.stdout ?? "");
}

/**
 * What a program prints, or undefined if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 */
export function ask(program, args) {
  const result = spawnSync(program, args, { cwd: root, encoding: "utf8" });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

/** @param {string} folder */
export function emptyFolder(folder) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
}

/**
 * The files in a folder and below it, in order, by their paths from that folder.
 * @param {string} folder
 */
export function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.filter((name) => statSync(join(folder, name)).isFile()).sort();
}

/**
 * Runs the steps that the command line names, or else the usual ones. A failure stops none of the
 * others, so that one run reports them all.
 * @param {Record<string, () => unknown>} steps
 */
export function runSteps(steps, usual = Object.keys(steps)) {
  const named = process.argv.slice(2);
  const outcomes = (named.length > 0 ? named : usual).map((name) => {
    const began = Date.now();
    try {
      if (!(name in steps)) throw new Error(`choose from ${Object.keys(steps).join(", ")}`);
      steps[name]();
      return `${name}: passed in ${Math.round((Date.now() - began) / 1000)} s`;
    } catch (error) {
      process.exitCode = 1;
      return `${name}: FAILED: ${error instanceof Error ? error.message : error}`;
    }
  });
  console.log(`\n${outcomes.join("\n")}`);
}
