// Serves the built site on port 2017, or on the one in PORT.

import { join } from "node:path";

import { serve } from "./serve.js";
import { root } from "./shell.js";

const port = Number(process.env.PORT ?? 2017);
try {
  const { url } = await serve({ "/": join(root, "dist") }, { port });
  console.log(`The page is at ${url}`);
} catch (error) {
  if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EADDRINUSE") throw error;
  console.error(
    `Port ${port} is in use: is the page running already? A browser keeps the page's work for one ` +
      "port only. Free this one, or set PORT to use another, on which that work will not show.",
  );
  process.exitCode = 1;
}
