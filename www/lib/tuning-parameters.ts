// Parameter files, as `cmmh tune` writes them and `cmmh segment --params` reads them.

import { channelOf, isBlob, splitOptions } from "./arguments.js";
import { type Options, presets, type Settings } from "./options.js";
import type { Segmenter } from "./segmenter.js";

/** @internal The preset, and only those options that differ from it. */
export function shortened({ preset = "default", ...all }: Options): Options {
  const differs = ([name, value]: [string, unknown]) =>
    presets[preset][name as keyof Settings] !== value;
  return { preset, ...Object.fromEntries(Object.entries(all).filter(differs)) };
}

/**
 * Reads a parameter file or its text, and gives options that `segment` takes. An unknown key or a
 * value out of range rejects with the code `bad-option` and a message that names it.
 */
export async function readParameters(segmenter: Segmenter, file: Blob | string): Promise<Options> {
  return shortened(
    await channelOf(segmenter).call("readParameters", [
      isBlob(file) ? file : new Blob([String(file)]),
    ]),
  );
}

/** A parameter file that holds the value of every option. */
export async function writeParameters(segmenter: Segmenter, options: Options): Promise<Blob> {
  const text = await channelOf(segmenter).call("writeParameters", [splitOptions(options)[0]]);
  return new Blob([text], { type: "application/json" });
}
