import { anthropic, ollama, openaiCompat } from "../../src/index.ts";
import { nodeNetwork } from "../../src/node/index.ts";
import { KEY } from "./provider.ts";

export const network = { ...nodeNetwork, env: (name) => ({ TEST_KEY: `${KEY}\n`, BROKEN_KEY: `${KEY}\nx` })[name] };

export const schema = { type: "object", properties: { a: { type: "integer" } }, required: ["a"] };
export const request = { prompt: "Read it", images: [], schema, schemaName: "Thing" };
export const image = { mediaType: "image/png", base64: "AAAA" };

export const connect = {
  ollama: (url, options = {}, via = network) => ollama(via, "m", { host: url, ...options }),
  openai: (url, options = {}, via = network) =>
    openaiCompat(via, "m", `${url}/v1/`, { keyEnv: "TEST_KEY", ...options }),
  anthropic: (url, options = {}, via = network) =>
    anthropic(via, "m", { baseUrl: url, keyEnv: "TEST_KEY", ...options }),
};
