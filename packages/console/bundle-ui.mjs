// Bundles the page's script and styles into the package, so that it loads nothing from anywhere.

import { mkdirSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const { outputFiles } = buildSync({
  entryPoints: ["ui/main.tsx"],
  bundle: true,
  minify: true,
  format: "esm",
  outdir: "page",
  write: false,
});
const text = (ending) => JSON.stringify(outputFiles.find(({ path }) => path.endsWith(ending)).text);
mkdirSync("src/generated", { recursive: true });
writeFileSync(
  "src/generated/ui.ts",
  `export const SCRIPT: string = ${text(".js")};\nexport const STYLE: string = ${text(".css")};\n`,
);
