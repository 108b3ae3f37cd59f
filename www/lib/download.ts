import { CmmhError, explain } from "./errors.js";
import { absolute, nodeModule, request } from "./platform.js";

/** Fetches `url` and reads the response. Any failure on the way is a `download` error. */
export async function download<T>(
  url: string,
  read: (response: Response) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  // A data URL would fill the message.
  const failure = `could not load ${url.length > 200 ? `${url.slice(0, 200)}…` : url}`;
  try {
    const response = await request(url, signal).catch((thrown) => {
      // A browser tells a script nothing of why a request to another origin has failed.
      if (nodeModule || signal?.aborted || !/^https?:/.test(absolute(url))) throw thrown;
      if (new URL(absolute(url)).origin === location.origin) throw thrown;
      const cause =
        "its host is out of reach, or sends no CORS header (Access-Control-Allow-Origin)";
      throw new CmmhError("download", `${failure}: ${cause}`, { cause: thrown });
    });
    if (!response.ok) throw new CmmhError("download", `${failure}: HTTP ${response.status}`);
    return await read(response);
  } catch (thrown) {
    throw explain(thrown, "download", failure);
  }
}
