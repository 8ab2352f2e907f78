import { isBuiltin } from "node:module";
import type { Plugin } from "esbuild";
import { defineConfig } from "tsup";

const library = { index: "src/index.ts", plugin: "src/plugin.ts" };

/** The `shio` package: every `@shio/*` package and pure-JavaScript dependency in one bundle, split so commands start fast. */
export default defineConfig(({ env }) => ({
  entry: {
    ...library,
    cli: "src/cli.ts",
    hooks: "packages/loader/src/node/hooks.ts",
    "folder-thread": "packages/ledger/src/node/folder-thread.ts",
  },
  format: "esm",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
  // The types take ten times as long as the code, so only a build that will be installed makes them.
  dts: env?.types ? { entry: library, compilerOptions: { baseUrl: ".", paths: sourcePaths() } } : false,
  esbuildPlugins: [requiredBuiltins()],
  esbuildOptions(options) {
    options.conditions = ["shio-source"];
    options.alias = { "string-width": "./scripts/string-width.mjs" };
    // Most of a command's start-up is the engine reading this text.
    options.minifyWhitespace = true;
    options.lineLimit = 200;
    options.chunkNames = "chunk-[hash]";
  },
}));

/** Seen as local files, the packages' types are bundled too. */
function sourcePaths(): Record<string, string[]> {
  return { "@shio/*/node": ["packages/*/src/node/index.ts"], "@shio/*": ["packages/*/src/index.ts"] };
}

/** An ES module has no `require`, so what a CommonJS dependency requires of Node is imported for it. */
function requiredBuiltins(): Plugin {
  return {
    name: "required-builtins",
    setup(build) {
      build.onResolve({ filter: /^[\w:]+$/ }, ({ kind, path }) =>
        kind === "require-call" && isBuiltin(path) ? { path, namespace: "builtin" } : undefined,
      );
      build.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({ contents: `export * from "${path}";` }));
    },
  };
}
