// A static server on the loopback interface, for `npm start`, the tests and the benchmark.

import { once } from "node:events";
import { createServer } from "node:http";

import sirv from "sirv";

/** What gives a page shared memory, and so threads. */
export const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/**
 * @typedef {object} ServeOptions
 * @property {boolean} [isolated] Whether to send COOP and COEP. True by default.
 * @property {Record<string, string>} [headers] More headers for every response.
 * @property {number} [port] By default any that is free.
 * @property {(request: import("node:http").IncomingMessage,
 *   response: import("node:http").ServerResponse) => unknown} [intercept]
 *   Sees each request first, and returns something truthy if it answers it.
 */

/**
 * @param {Record<string, string>} folders The folder to serve at each path, such as `"/"`.
 * @param {ServeOptions} [options]
 */
export async function serve(folders, { isolated = true, headers, port = 0, intercept } = {}) {
  const mounts = Object.entries(folders)
    .sort(([a], [b]) => b.length - a.length)
    .map(([path, folder]) => ({ path, send: sirv(folder, { dev: true, etag: true }) }));

  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries({ ...(isolated && ISOLATION), ...headers })) {
      response.setHeader(name, value);
    }
    if (intercept?.(request, response)) return;
    const url = request.url ?? "/";
    const mount = mounts.find(({ path }) => url.startsWith(path));
    if (!mount) return void response.writeHead(404).end();
    request.url = url.slice(mount.path.length - 1);
    mount.send(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");

  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${address.port}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
