import { type SegmentOptions, splitOptions } from "./options.js";
import type { Session } from "./session.js";

/** The files that objects can be: a label map as 16-bit PNG or NumPy array, outlines, or COCO. */
export type ObjectsFormat = "labels" | "npy" | "svg" | "geojson" | "coco";

/** The files that a result can be: also the mean-colour and the outline picture, as PNG. */
export type ResultFormat = ObjectsFormat | "mean" | "outlines";

/** The files that a selection can be, both PNG. */
export type SelectionFormat = "mask" | "cutout";

/** @internal */
export interface Encoded {
  bytes: Uint8Array<ArrayBuffer>;
  suffix: string;
  type: string;
}

/** @internal A file named after the picture. */
export function fileOf({ bytes, suffix, type }: Encoded, pictureName: string, infix = ""): File {
  const stem = pictureName.replace(/(.)\.[^.]*$/, "$1");
  return new File([bytes], `${stem}.${infix}${suffix}`, { type });
}

/**
 * The result as a full-size file. `name` is the picture's: `cat.jpg` gives `cat.labels.png`.
 *
 * ```js
 * const file = await exportResult(session, "geojson", { name: "cat.jpg", detail: 0.3 });
 * ```
 */
export async function exportResult(
  session: Session,
  format: ResultFormat,
  { name = "picture", ...options }: SegmentOptions & { name?: string } = {},
): Promise<File> {
  const [settings, control] = splitOptions(options);
  const args = [session.handle, settings, format, name] as const;
  return fileOf(await session.channel.call("exportResult", [...args], control), name);
}
