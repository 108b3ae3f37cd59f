import { channelOf, handleOf, object, splitOptions } from "./arguments.js";
import type { ResultFormat } from "./generated/declarations.js";
import type { Encoded } from "./generated/types.js";
import type { SegmentOptions } from "./options.js";
import { ran, type Session } from "./session.js";

/** @internal A file named after the picture. */
export function fileOf({ bytes, ending, mediaType }: Encoded, pictureName: string): File {
  const stem = pictureName.replace(/(.)\.[^.]*$/, "$1");
  return new File([bytes as Uint8Array<ArrayBuffer>], stem + ending, {
    type: mediaType,
  });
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
  given?: SegmentOptions & { name?: string },
): Promise<File> {
  const channel = channelOf(session, "the session");
  const { name = "picture", ...options } = object(given, "the options");
  const [settings, control] = splitOptions(options);
  const args = [handleOf(session, "session", channel), settings, format, String(name)] as const;
  const encoded = ran(session, settings, channel.call("exportResult", [...args], control));
  return fileOf(await encoded, String(name));
}
