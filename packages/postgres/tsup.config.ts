import { defineConfig } from "tsup";

/** The little that it takes from `@shio/ledger` is bundled, so that it installs beside `shio` with only `pg`. */
export default defineConfig(({ env }) => ({
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  removeNodeProtocol: false,
  dts: env?.types ? { compilerOptions: { baseUrl: "..", paths: { "@shio/ledger": ["ledger/src/index.ts"] } } } : false,
  esbuildOptions(options) {
    options.conditions = ["shio-source"];
  },
}));
