// Writes ../static/vendor/codemirror.js, and the licence of every package that went into it.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["entry.js"],
  outfile: "../static/vendor/codemirror.js",
  bundle: true,
  minify: true,
  format: "esm",
  metafile: true,
  banner: { js: "// CodeMirror, under the licences in codemirror.LICENSE.txt. Built by tools/workbench/bundle." },
});

const folders = Object.keys(metafile.inputs).flatMap((file) => file.match(/^node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const notices = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  return `${name} ${version}\n\n${readFileSync(`${folder}/LICENSE`, "utf8").trim()}\n`;
});
writeFileSync("../static/vendor/codemirror.LICENSE.txt", notices.join(`\n${"-".repeat(80)}\n\n`));
