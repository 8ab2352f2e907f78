import { availableParallelism, homedir } from "node:os";
import { delimiter, join } from "node:path";
import { defineConfig } from "vitest/config";

const conditions = ["shio-source", "node", "default"];
const tools = process.env.SHIO_TOOLS ?? join(homedir(), ".cache", "shio-tools");
const files = (suffix: string): string[] => [`{packages/*/,examples/*/,editors/*/,apps/*/,}test/**/*${suffix}.test.ts`];

/** For tests that build the packages or fill the machine. */
const oneByOne = (groupOrder: number) => ({ maxWorkers: 1, sequence: { groupOrder } });

/** `unit` needs only Node; `cross` needs Python, Go, a browser or a database; `slow` runs real models and full soaks. */
export default defineConfig({
  ssr: { resolve: { conditions } },
  test: {
    env: { SHIO_TOOLS: tools, PATH: `${join(tools, "bin")}${delimiter}${process.env.PATH}` },
    // The built package is loaded by Node itself, as it is for users.
    server: { deps: { external: [/\/dist\//] } },
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: files(""),
          exclude: [...files(".cross"), ...files(".slow")],
          testTimeout: 60_000,
          hookTimeout: 60_000,
          // Most of these wait for a command of their own, so even two cores serve two at once.
          maxWorkers: Math.max(2, availableParallelism() - 1),
        },
      },
      {
        extends: true,
        test: { name: "cross", include: files(".cross"), testTimeout: 300_000, hookTimeout: 300_000, ...oneByOne(1) },
      },
      {
        extends: true,
        test: { name: "slow", include: files(".slow"), testTimeout: 1_800_000, hookTimeout: 1_800_000, ...oneByOne(2) },
      },
    ],
  },
});
