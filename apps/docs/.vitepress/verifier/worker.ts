import { verify } from "./verify.ts";

addEventListener("message", async ({ data }) => {
  postMessage(await verify(data, (entries) => postMessage({ entries })));
});
