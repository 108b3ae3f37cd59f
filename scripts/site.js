// Builds dist/: the page, its service worker, and a folder of scripts named by their content.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { basename, join, sep } from "node:path";

import * as esbuild from "esbuild";

import { emptyFolder, filesIn } from "./shell.js";

/** What the package's script fetches for the page, and the terms that go with it. */
const FROM_PACKAGE = /^(worker\.js|(plain|threads)\.wasm|.*\.safetensors|NOTICE.*)$/;

const MAIN = "www/app/main.tsx";
const START = "www/app/shell/start.tsx";

/**
 * Links that fetch all the first screen's scripts at once, and not each after the one that names it.
 * @param {esbuild.Metafile} metafile
 */
function preloads({ outputs }) {
  const first = Object.entries(outputs).filter(([, made]) =>
    [MAIN, START].includes(made.entryPoint ?? ""),
  );
  const paths = first.flatMap(([path, { imports }]) => [
    ...imports.filter(({ kind }) => kind === "import-statement").map((imported) => imported.path),
    path,
  ]);
  const link = (/** @type {string} */ path) =>
    `<link rel="modulepreload" href="./${basename(path)}" />`;
  return [...new Set(paths)]
    .filter((path) => path.endsWith(".js"))
    .map(link)
    .join("");
}

/** @param {esbuild.BuildOptions} bundle */
export async function buildSite(bundle) {
  emptyFolder("dist");
  const { metafile } = await esbuild.build({
    ...bundle,
    entryPoints: [MAIN],
    metafile: true,
    outdir: "dist/app",
    splitting: true,
    alias: { cmmh: "./pkg/index.js" },
    // Every browser that runs the page reads WOFF2, so KaTeX's other fonts are left out.
    loader: { ".woff2": "file", ".svg": "dataurl", ".webp": "dataurl" },
    external: ["*.woff", "*.ttf"],
  });
  for (const name of fs.readdirSync("pkg").filter((name) => FROM_PACKAGE.test(name))) {
    fs.copyFileSync(join("pkg", name), join("dist/app", name));
  }
  fs.cpSync("www/app/public", "dist", { recursive: true });
  // As a file, the icon would be fetched again at each change of the URL.
  const icon = fs.readFileSync("www/app/icon.svg", "base64");
  const page = fs
    .readFileSync("www/app/index.html", "utf8")
    .replace("./icon.svg", `data:image/svg+xml;base64,${icon}`)
    .replace("</head>", `${preloads(metafile)}</head>`);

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
