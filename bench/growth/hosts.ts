// Host programs that use the built library on a workload's files. A workload names one as it would a command.

const built = (name: string): string => JSON.stringify(new URL(`../../dist/${name}.js`, import.meta.url).href);
const IMPORTS = `import { load, openDecisions, readSource, replay } from ${built("index")};`;
const LOAD = `await load("main.shio", { store: "records" })`;

export const HOSTS: Record<string, string> = {
  "host-load.mjs": `${IMPORTS}
const { desk1 } = ${LOAD};
await desk1({ note: "Ten.", llm: replay(() => ({ total: 10 })) });`,

  "host-plugin.mjs": `import esbuild from ${JSON.stringify(import.meta.resolve("esbuild"))};
import shio from ${built("plugin")};
await esbuild.build({ entryPoints: ["main.shio"], plugins: [shio.esbuild()], outfile: "bundle.js" });`,

  "host-source.mjs": `${IMPORTS}
const { assess } = ${LOAD};
await assess({ statement: await readSource("big.txt"), llm: replay(() => ({ name: "Meera Rao", amount: 5200 })) });`,

  "host-decisions.mjs": `${IMPORTS}
const decisions = openDecisions("records", { policies: "policies" });
const [{ id }] = await decisions.waiting();
await decisions.inspect(id);
await decisions.signoff(id, { by: "controller-1", role: "controller", meaning: "approved" });
await decisions.settle();
await decisions.close();`,
};
