import { CmmhError, explain } from "./errors.js";

/** Fetches `url` and reads the response. Any failure on the way is a `download` error. */
export async function download<T>(
  url: string,
  read: (response: Response) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  // A data URL would fill the message.
  const failure = `could not load ${url.length > 200 ? `${url.slice(0, 200)}…` : url}`;
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new CmmhError("download", `${failure}: HTTP ${response.status}`);
    return await read(response);
  } catch (thrown) {
    throw explain(thrown, "download", failure);
  }
}
