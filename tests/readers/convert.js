// node convert.js OUT FILE...
//
// Imports annotations with the package in Node, and writes OUT/LAYOUT.zip in every layout.

import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { createSegmenter, createWorkspace } from "../../pkg/index.js";

const [out, ...paths] = process.argv.slice(2);
const work = await createWorkspace(await createSegmenter());
const report = await work.import(
  paths.map((path) => new File([readFileSync(path)], basename(path))),
);
for (const layout of ["coco", "coco-rle", "yolo", "classes"]) {
  const zip = await work.exportAll(layout);
  writeFileSync(join(out, `${layout}.zip`), new Uint8Array(await zip.arrayBuffer()));
}
console.log(JSON.stringify(report));
