import { defineConfig } from "tsup";

/** The `shio` package: every `@shio/*` package and pure-JavaScript dependency in one bundle, split so commands start fast. */
export default defineConfig({
  entry: { cli: "src/cli.ts", index: "src/index.ts", hooks: "packages/loader/src/node/hooks.ts" },
  format: "esm",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
  esbuildOptions(options) {
    options.conditions = ["shio-source"];
    options.chunkNames = "chunk-[hash]";
  },
});
