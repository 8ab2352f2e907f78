import { dirname, join } from "node:path";
import { build } from "@shio/loader/node";
import { createUnplugin, type UnpluginInstance } from "unplugin";

/**
 * Lets a bundler import a `.shio` file: `plugins: [shio.vite()]` for Vite and vitest, `plugins: [shio.esbuild()]` for
 * esbuild. The module is the one that `shio build` writes.
 */
const shio: UnpluginInstance<undefined, false> = createUnplugin(() => ({
  name: "shio",
  load: {
    filter: { id: /\.shio$/ },
    async handler(path) {
      const { code, map, files } = await build(path, path);
      for (const file of files) this.addWatchFile(join(dirname(path), file));
      return { code, map: JSON.parse(map) };
    },
  },
}));

export default shio;
