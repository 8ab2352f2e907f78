import { afterAll, describe, expect, test } from "vitest";
import { buildPrompt, ollama, openaiCompat, unwrapReply } from "../src/index.ts";
import { nodeNetwork } from "../src/node/index.ts";
import { MODEL, startLocalModels } from "./support/local-models.ts";

const local = await startLocalModels();
afterAll(local.stop);

const backEnds = {
  ollama: (options) => ollama(nodeNetwork, MODEL, { host: local.host, digest: local.digest, ...options }),
  "llama.cpp": (options) => openaiCompat(nodeNetwork, MODEL, local.baseUrl, { temperature: 0, ...options }),
};

function requestAbout(text) {
  const schema = { enum: ["invoice", "complaint"], type: "string" };
  const prompt = buildPrompt({
    ask: "What kind of message is this?",
    sources: [{ name: "mail", text }],
    context: [],
    schema,
  });
  return { prompt, schema, schemaName: "Kind", images: [] };
}

describe.each(Object.entries(backEnds))("%s", (_, connect) => {
  test("keeps to the schema, and counts tokens", async () => {
    const reply = await connect({ maxTokens: 100 }).ask(requestAbout("Please pay 120."));
    expect(reply).toMatchObject({
      ok: true,
      usage: { inputTokens: expect.any(Number), outputTokens: expect.any(Number) },
    });
    const json = JSON.parse(unwrapReply(reply.raw));
    expect(["invoice", "complaint"]).toContain(reply.wrappedIn ? json[reply.wrappedIn] : json);
  });

  test("reports a cut-off reply", async () => {
    expect(await connect({ maxTokens: 1 }).ask(requestAbout("Please pay 120."))).toMatchObject({ cause: "truncated" });
  });

  test("never cuts a long source to fit", async () => {
    expect(await connect({}).ask(requestAbout("Please pay 120. ".repeat(3000)))).toMatchObject({
      cause: "context_overflow",
    });
  });
});

test("Ollama says that a model is not pulled, or cannot see", async () => {
  const missing = await ollama(nodeNetwork, "absent", { host: local.host }).ask(requestAbout("Hi"));
  const blind = await backEnds
    .ollama({})
    .ask({ ...requestAbout("Hi"), images: [{ mediaType: "image/png", base64: "AAAA" }] });
  expect([missing.message, blind.message]).toEqual([
    expect.stringContaining("ollama pull absent"),
    expect.stringContaining("cannot see"),
  ]);
});
