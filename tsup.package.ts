import { defineConfig } from "tsup";

/** How each `@shio/*` package is built. Its `build` script names the entries. */
export default defineConfig({ format: "esm", target: "node20", dts: true, clean: true, removeNodeProtocol: false });
