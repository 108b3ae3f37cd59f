// Builds dist/: the page, its service worker, and a folder of scripts named by their content.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join, sep } from "node:path";

import * as esbuild from "esbuild";

import { emptyFolder, filesIn } from "./shell.js";

/** What the package's script fetches at run time, and the terms that go with it. */
const FROM_PACKAGE = /^(worker\.js|.*\.wasm|.*\.safetensors|NOTICE.*)$/;

/** @param {esbuild.BuildOptions} bundle */
export async function buildSite(bundle) {
  emptyFolder("dist");
  await esbuild.build({
    ...bundle,
    entryPoints: ["www/app/main.tsx"],
    outdir: "dist/app",
    splitting: true,
    alias: { cmmh: "./pkg/index.js" },
    // Every browser that runs the page reads WOFF2, so KaTeX's other fonts are left out.
    loader: { ".woff2": "file", ".svg": "text" },
    external: ["*.woff", "*.ttf"],
  });
  for (const name of fs.readdirSync("pkg").filter((name) => FROM_PACKAGE.test(name))) {
    fs.copyFileSync(join("pkg", name), join("dist/app", name));
  }
  fs.cpSync("www/app/public", "dist", { recursive: true });
  const page = fs.readFileSync("www/app/index.html", "utf8");

  const hash = createHash("sha256").update(page);
  for (const name of filesIn("dist")) hash.update(name).update(fs.readFileSync(join("dist", name)));
  const version = hash.digest("hex").slice(0, 10);
  const scripts = filesIn("dist/app");
  fs.renameSync("dist/app", `dist/app-${version}`);

  const files = filesIn("dist")
    .filter((name) => !name.endsWith(".wasm"))
    .map((name) => name.replaceAll(sep, "/"));
  await esbuild.build({
    ...bundle,
    entryPoints: { sw: "www/site/service-worker.ts" },
    outdir: "dist",
    format: "iife",
    define: { SITE: JSON.stringify({ version, files }) },
  });
  const linked = page.replace(/(href|src)="(?:\.\/)?([^"]+)"/g, (link, attribute, name) =>
    scripts.includes(name) ? `${attribute}="./app-${version}/${name}"` : link,
  );
  fs.writeFileSync("dist/index.html", linked);
}
