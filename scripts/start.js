// Serves the built site, on the port in PORT or else on 2017 if that is free.

import { join } from "node:path";

import { serve } from "./serve.js";
import { root } from "./shell.js";

const site = { "/": join(root, "dist") };
const { url } = process.env.PORT
  ? await serve(site, { port: Number(process.env.PORT) })
  : await serve(site, { port: 2017 }).catch(() => serve(site));
console.log(`The page is at ${url}`);
