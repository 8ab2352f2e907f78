import { APICallError } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { describe, expect, test } from "vitest";
import { toOllamaAddress } from "../src/backends/ollama-host.ts";
import { fromAiSdk, isAiSdkModel, ollama } from "../src/index.ts";
import { connect, image, network, request, schema } from "./support/models.ts";
import { DIGEST, KEY, says, serve } from "./support/provider.ts";

const strict = { ...schema, additionalProperties: false };

async function sent(protocol, options = {}, changes = {}) {
  const server = await serve(() => says[protocol]("1"));
  const reply = await connect[protocol](server.url, options).ask({ ...request, ...changes });
  return { ...server.requests.at(-1), reply };
}

describe("ollama", () => {
  /** A server whose state a test can change, also in the middle of a chat. */
  async function serveOllama(changes = {}) {
    const state = {
      entry: { name: "M:latest", digest: DIGEST },
      version: "0.24.0",
      capabilities: [],
      chat: () => says.ollama("1"),
      ...changes,
    };
    const server = await serve(({ path }) =>
      path === "/api/chat" ? state.chat(state) : { body: { ...state, models: [state.entry] } },
    );
    return { ...server, state, chats: () => server.requests.filter(({ path }) => path === "/api/chat") };
  }
  const pinned = ({ url }) => connect.ollama(url, { digest: DIGEST.slice(0, 12).toUpperCase() });

  test("turns off streaming, thinking and silent cutting", async () => {
    expect((await sent("ollama", { numCtx: 9000, maxTokens: 5, seed: null })).body).toEqual({
      model: "m",
      messages: [{ role: "user", content: "Read it" }],
      format: schema,
      stream: false,
      think: false,
      truncate: false,
      shift: false,
      options: { temperature: 0, num_ctx: 9000, num_predict: 5 },
    });
  });

  test("accepts the pinned digest, and sends nothing once the tag has moved", async () => {
    const server = await serveOllama();
    const model = pinned(server);
    expect(model.identity).toEqual({ provider: "ollama", name: "m", pin: DIGEST.slice(0, 12) });
    expect(await model.ask(request)).toMatchObject({ ok: true, served: DIGEST });
    server.state.entry.digest = "f".repeat(64);
    expect(await model.ask(request)).toMatchObject({ cause: "pin", served: "f".repeat(64) });
    expect(server.chats()).toHaveLength(1);
  });

  test.each([
    [
      "the tag moves during the call",
      { chat: ({ entry }) => Object.assign(entry, { digest: "f".repeat(64) }) && says.ollama("1") },
      "pin",
      1,
    ],
    [
      "the reply comes from the cloud",
      { chat: () => ({ body: { ...says.ollama("1").body, remote_host: "x" } }) },
      "pin",
      1,
    ],
    ["the model is listed as remote", { entry: { name: "m", digest: DIGEST, remote_model: "x" } }, "pin", 0],
    ["the listing has no digest", { entry: { name: "m" } }, "pin", 0],
    ["only another tag is there", { entry: { name: "m:8b", digest: DIGEST } }, "transport", 0],
  ])("a pinned call fails when %s", async (_, state, cause, chats) => {
    const server = await serveOllama(state);
    expect(await pinned(server).ask(request)).toMatchObject({ ok: false, cause });
    expect(server.chats()).toHaveLength(chats);
  });

  test("a cloud tag cannot be pinned", async () => {
    const server = await serveOllama({ entry: { name: "m:8b-cloud", digest: DIGEST } });
    expect(await ollama(network, "m:8b-cloud", { host: server.url, digest: DIGEST }).ask(request)).toMatchObject({
      cause: "pin",
    });
  });

  test("images go only to a model that can see", async () => {
    const server = await serveOllama();
    const ask = () => connect.ollama(server.url).ask({ ...request, images: [image] });
    expect((await ask()).message).toMatch(/cannot see images/);
    server.state.capabilities = ["vision"];
    await ask();
    expect(server.chats().map(({ body }) => body.messages[0].images)).toEqual([["AAAA"]]);
  });

  test.each([
    ["0.9.9", false],
    ["0.12.5", false],
    ["0.12.6", true],
    ["0.12.11", true],
    ["0.100.0", true],
    ["1.1.0", true],
  ])("a long prompt goes to version %s: %s", async (version, ok) => {
    const server = await serveOllama({ version });
    expect(await connect.ollama(server.url).ask({ ...request, prompt: "é".repeat(1500) })).toMatchObject({ ok });
  });

  test("OLLAMA_HOST names the server", async () => {
    const server = await serveOllama();
    const fetch = (url, init) =>
      url.startsWith(`${server.url}/`) ? network.fetch(url, init) : Promise.reject(new Error(url));
    const env = (name) => (name === "OLLAMA_HOST" ? server.url.replace("http://", "") : undefined);
    expect(await ollama({ ...network, env, fetch }, "m").ask(request)).toMatchObject({ ok: true });
  });

  test.each([
    [undefined, "http://127.0.0.1:11434"],
    ["h", "http://h:11434"],
    ["http://h", "http://h"],
    [' "https://h/p" ', "https://h/p"],
    [":1234", "http://127.0.0.1:1234"],
    ["0.0.0.0", "http://127.0.0.1:11434"],
    ["::", "http://[::1]:11434"],
    ["fe80::1", "http://[fe80::1]:11434"],
    ["[::1]:5/p", "http://[::1]:5/p"],
  ])("the host %j is spelled %s", (host, address) => {
    expect(toOllamaAddress(host)).toBe(address);
  });
});

describe("openai_compat", () => {
  test("sends no optional field that was not set", async () => {
    const { path, headers, body } = await sent("openai", {}, { schemaName: "list[Größe]" });
    expect([path, headers.authorization]).toEqual(["/v1/chat/completions", `Bearer ${KEY}`]);
    expect(body).toEqual({
      model: "m",
      messages: [{ role: "user", content: "Read it" }],
      response_format: { type: "json_schema", json_schema: { name: "list_Gr__e_", strict: true, schema: strict } },
    });
  });

  test("sends no key and no schema unless told to", async () => {
    const { headers, body } = await sent("openai", { keyEnv: undefined, structured: false }, { images: [image] });
    expect([headers.authorization, body.response_format]).toEqual([undefined, undefined]);
    expect(body.messages[0].content[1]).toEqual({
      type: "image_url",
      image_url: { url: "data:image/png;base64,AAAA" },
    });
  });

  test("wraps a list, and makes nested types strict", async () => {
    const properties = JSON.parse(
      '{"default": {"type": "integer", "minimum": 0, "default": 1, "description": "d"}, "__proto__": {"enum": ["a", null]}}',
    );
    const { body, reply } = await sent(
      "openai",
      {},
      { schema: { type: "array", items: { type: "object", properties } } },
    );
    expect(reply.wrappedIn).toBe("value");
    expect(body.messages[0].content).toContain('under the key "value"');
    expect(JSON.stringify(body.response_format.json_schema.schema.properties.value.items)).toBe(
      '{"type":"object","properties":{"default":{"type":"integer","description":"d"},"__proto__":{"enum":["a",null]}},"required":["default","__proto__"],"additionalProperties":false}',
    );
  });

  test("asks for a dict of any keys by the prompt alone", async () => {
    expect((await sent("openai", {}, { schema: { type: "object" } })).body.response_format).toBeUndefined();
  });

  test("learns the newer name of the token limit", async () => {
    const refusal = { status: 400, body: { error: { message: "Use 'max_completion_tokens' instead." } } };
    const server = await serve(({ body }) => (body.max_tokens ? refusal : says.openai("1")));
    const model = connect.openai(server.url, { maxTokens: 9, pinned: "m-2027" });
    expect([await model.ask(request), await model.ask(request), model.identity]).toMatchObject([
      { ok: true },
      { ok: true },
      { pin: "m-2027" },
    ]);
    expect(server.requests.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 9, 9]);
  });
});

describe("anthropic", () => {
  test("sends the Messages form", async () => {
    const { path, headers, body } = await sent("anthropic", {}, { images: [image] });
    expect([path, headers["x-api-key"], headers["anthropic-version"]]).toEqual(["/v1/messages", KEY, "2026-10-21"]);
    const content = [
      { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } },
      { type: "text", text: "Read it" },
    ];
    expect(body).toEqual({
      model: "m",
      max_tokens: 8192,
      messages: [{ role: "user", content }],
      output_config: { format: { type: "json_schema", schema: strict } },
    });
  });

  test.each([
    [16, true],
    [17, false],
  ])("with %i nullable fields, enforces the schema: %s", async (length, enforced) => {
    const properties = Object.fromEntries(Array.from({ length }, (_, i) => [`f${i}`, { type: ["string", "null"] }]));
    expect("output_config" in (await sent("anthropic", {}, { schema: { type: "object", properties } })).body).toBe(
      enforced,
    );
  });
});

describe("an AI SDK model", () => {
  const content = [
    { type: "reasoning", text: "hm" },
    { type: "text", text: "1" },
  ];
  const result = (unified) => ({
    content,
    finishReason: { unified },
    usage: { inputTokens: { total: 7 }, outputTokens: { total: 3 } },
    response: { modelId: "served" },
  });
  const ask = (doGenerate, options = {}) =>
    fromAiSdk(network, new MockLanguageModelV3({ doGenerate }), options).ask(request);

  test("is asked for the schema", async () => {
    const mock = new MockLanguageModelV3({ doGenerate: result("stop") });
    const reply = await fromAiSdk(network, mock).ask({ ...request, images: [image] });
    expect(reply).toEqual({ ok: true, raw: "1", served: "served", usage: { inputTokens: 7, outputTokens: 3 } });
    expect(mock.doGenerateCalls).toMatchObject([
      {
        responseFormat: { type: "json", schema: strict },
        prompt: [{ content: [{ text: "Read it" }, { type: "file", data: "AAAA" }] }],
      },
    ]);
  });

  test("may follow version 2", async () => {
    const doGenerate = async () => ({ content, finishReason: "stop", usage: { inputTokens: 7 } });
    const model = fromAiSdk(network, { specificationVersion: "v2", provider: "p", modelId: "m", doGenerate });
    expect(await model.ask(request)).toMatchObject({ ok: true, usage: { inputTokens: 7, outputTokens: null } });
  });

  test.each([
    ["length", "truncated"],
    ["content-filter", "refused"],
    ["tool-calls", "transport"],
    ["other", "transport"],
  ])("that stops with %s gives %s", async (reason, cause) => {
    expect(await ask(result(reason))).toMatchObject({ ok: false, cause, raw: "1" });
  });

  test("is retried, and its errors give nothing away", async () => {
    let calls = 0;
    const reply = await ask(() => {
      calls++;
      throw new APICallError({
        message: KEY,
        url: KEY,
        requestBodyValues: KEY,
        statusCode: 429,
        responseHeaders: { "retry-after": "0" },
      });
    });
    expect([calls, reply.cause, JSON.stringify(reply).includes(KEY)]).toEqual([3, "transport", false]);
  });

  test("times out even if it ignores its signal", async () => {
    expect(await ask(() => new Promise(() => {}), { timeoutMs: 5 })).toMatchObject({ cause: "timeout" });
  });

  test("is never a plain id", () => {
    expect([isAiSdkModel("a/b"), isAiSdkModel(null), isAiSdkModel(new MockLanguageModelV3())]).toEqual([
      false,
      false,
      true,
    ]);
    expect(() => fromAiSdk(network, "a/b")).toThrow(expect.objectContaining({ code: "bad-model" }));
  });
});
