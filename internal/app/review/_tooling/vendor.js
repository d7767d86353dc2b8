// Copies wavesurfer.js and its licence from node_modules to where the binary
// embeds them. With --check, it fails if the copies differ instead.

import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";

const copies = { "dist/wavesurfer.esm.js": "wavesurfer.esm.js", LICENSE: "wavesurfer.LICENSE.txt" };

for (const [source, name] of Object.entries(copies)) {
  const content = readFileSync(new URL(`node_modules/wavesurfer.js/${source}`, import.meta.url));
  const copy = new URL(`../web/vendor/${name}`, import.meta.url);
  if (!process.argv.includes("--check")) writeFileSync(copy, content);
  else if (!content.equals(readFileSync(copy))) throw new Error(`${name} differs from the npm package; run: npm run vendor`);
}
