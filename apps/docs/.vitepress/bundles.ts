// The code that runs Shio in the browser. Each worker is one string, so that it can be started again with no network.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { Plugin } from "vitepress";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

// The repository's own esbuild: the older one that comes with VitePress cannot read the packages' sources.
const { build } = createRequire(here("../../../package.json"))("esbuild");

const RUNNER = "virtual:shio-runner";

export function browserBundles(): Plugin {
  return {
    name: "shio-bundles",
    resolveId: (id) => (id === RUNNER ? `\0${RUNNER}` : undefined),
    load: async (id) =>
      id === `\0${RUNNER}` ? `export default ${JSON.stringify(await bundle("examples/worker.ts"))}` : undefined,
  };
}

/** One HTML file, whose content policy lets it run its own script and reach nothing. */
export async function writeVerifier(): Promise<void> {
  const script = await bundle("verifier/page.ts", { WORKER: JSON.stringify(await bundle("verifier/worker.ts")) });
  const hash = createHash("sha256").update(script).digest("base64");
  const page = readFileSync(here("verifier/page.html"), "utf8")
    .replace("SCRIPT_HASH", hash)
    .replace("<script></script>", () => `<script>${script}</script>`);
  mkdirSync(here("../public"), { recursive: true });
  writeFileSync(here("../public/shio-verifier.html"), page);
}

async function bundle(entry: string, define: Record<string, string> = {}): Promise<string> {
  const options = { bundle: true, minify: true, write: false, format: "iife", conditions: ["shio-source"] };
  return (await build({ entryPoints: [here(entry)], define, ...options })).outputFiles[0].text;
}
