// Node's module hooks for host code. Each steps in only where Node, or a loader of the user's own, has given up.

import { readFile } from "node:fs/promises";
import type { LoadHook, ResolveHook } from "node:module";

const TYPESCRIPT = /\.m?ts$/;

/** So that `import { lookup } from "shio"` works with no local install. */
const SHIO = new URL("./index.js", import.meta.url).href;

export const resolve: ResolveHook = async (specifier, context, next) => {
  if (specifier === "shio") return { url: SHIO, shortCircuit: true };
  if (specifier.startsWith("shio-package:")) {
    const query = new URL(specifier).searchParams;
    return next(query.get("name") ?? "", { ...context, parentURL: query.get("from") ?? undefined });
  }
  const isRelativeTypeScript = specifier.startsWith(".") && TYPESCRIPT.test(context.parentURL ?? "");
  const others = [specifier.replace(/js$/, "ts"), `${specifier}.ts`, `${specifier}.js`, `${specifier}/index.ts`];
  let failure: unknown;
  for (const candidate of isRelativeTypeScript ? [specifier, ...others] : [specifier]) {
    try {
      return await next(candidate, context);
    } catch (error) {
      failure ??= error;
    }
  }
  throw failure;
};

export const load: LoadHook = async (url, context, next) => {
  if (!url.startsWith("file:") || !TYPESCRIPT.test(url)) return next(url, context);
  const loaded = await Promise.resolve(next(url, context)).catch(() => undefined);
  // Node's own stripping of types refuses enums and parameter properties.
  if (loaded && !loaded.format?.endsWith("-typescript")) return loaded;
  const { transform } = await import("esbuild");
  const options = { loader: "ts", format: "esm", target: "node20", sourcefile: url, sourcemap: "inline" } as const;
  const { code } = await transform(await readFile(new URL(url), "utf8"), options);
  return { format: "module", source: code, shortCircuit: true };
};
