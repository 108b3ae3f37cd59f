// Ways to break the workers from outside, since the package has no hook for it.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { root } from "../../scripts/shell.js";

/** Serves worker.js with `prelude` run before it, to break what it stands on. */
export function workerAfter(prelude) {
  const script = `{ (${prelude})(); }\n${readFileSync(join(root, "pkg/worker.js"), "utf8")}`;
  return ({ url }, response) =>
    url === "/pkg/worker.js" &&
    response.writeHead(200, { "content-type": "text/javascript" }).end(script);
}

/** Serves workers that trap inside the wasm while it reads the option `detail: 0.125`. */
export const trapping = () =>
  workerAfter(() => {
    addEventListener("message", ({ data }) => {
      const options = data.args?.find((argument) => argument?.detail === 0.125);
      if (!options) return;
      const { entries } = Object;
      Object.entries = (object) => {
        if (object !== options) return entries(object);
        throw new WebAssembly.RuntimeError("memory access out of bounds");
      };
    });
  });
