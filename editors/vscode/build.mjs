import { copyFileSync } from "node:fs";
import { build } from "esbuild";

await build({
  entryPoints: ["src/extension.ts", "src/server.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  conditions: ["shio-source"],
  // The last two load host code and PDFs, which only a running program needs.
  external: ["vscode", "esbuild", "unpdf", "fs-native-extensions"],
  logOverride: { "empty-import-meta": "silent" },
});
copyFileSync("../../LICENSE", "dist/LICENSE");
