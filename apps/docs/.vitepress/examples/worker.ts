import { run } from "./run.ts";

addEventListener("message", async ({ data }) => postMessage(await run(data)));
