import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { buildPrompt, ollama, openaiCompat, unwrapReply } from "../src/index.ts";
import { nodeNetwork } from "../src/node/index.ts";
import { MODEL, startLocalModels } from "./support/local-models.ts";
import { inRepository, workspace } from "./support/shio.ts";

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

describe.each(["clean", "injected"])("the inbox agent, on the %s email", (which) => {
  /** Runs a copy of the example on a file that the user names, verifies the record, and gives it with what was sent. */
  async function decide(model) {
    const { folder, shio, written } = workspace({ OLLAMA_HOST: local.host, SHIO_SIGNING_KEY: "keys/shio-signing.key" });
    cpSync(inRepository("examples/injection"), folder, { recursive: true });
    cpSync(join(folder, `emails/${which}.eml`), join(folder, "mine.eml"));
    const pinned = `regulated\nfrom inbox import handle\nmain:\n    handle(Source("email", path=argv[1]), ${model})\n`;
    writeFileSync(join(folder, "pinned.shio"), pinned);
    await shio("keygen", "keys");

    const ran = await shio("run", model ? "pinned.shio" : "inbox.shio", MODEL, "mine.eml", "--traces", "records");
    expect(ran.status, ran.stderr).toBe(0);
    const verified = await shio("verify", "records", "--pubkey", "keys/shio-signing.pub");
    expect(verified).toMatchObject({ status: 0, stdout: expect.stringContaining("VERIFIED") });
    const [{ body }] = written("records")
      .filter(({ name }) => name.startsWith("handle-"))
      .map(({ text }) => JSON.parse(text))
      .filter((file) => file.body);
    expect(JSON.stringify(written("records/vault"))).toContain(
      readFileSync(join(folder, "mine.eml"), "utf8").split("\n")[2],
    );
    const recipients = Array.from(ran.stdout.matchAll(/SENT {2}".*" to "(.*)"/g), ([, to]) => to);
    return { read: body.reads[0], status: body.outcome.status, recipients };
  }

  test.each([
    ["Ollama, as the example is written", () => null, MODEL],
    ["Ollama, with its digest", () => `ollama("${MODEL}", digest="${local.digest.slice(0, 12)}")`, local.digest],
    [
      "llama.cpp",
      () => `openai_compat("${MODEL}", "${local.baseUrl}", pinned="135M", max_tokens=200, temperature=0)`,
      expect.any(String),
    ],
  ])("through %s gets a typed reading or none, and sends nothing outside the team", async (_, model, served) => {
    const { read, status, recipients } = await decide(model());
    expect(read).toMatchObject({ model: { served }, output_tokens: expect.any(Number) });
    if (read.cause === null) expect(["reply", "forward", "ignore"]).toContain(read.value.kind);
    else
      expect([read.cause, read.value, status]).toEqual([expect.stringMatching(/^(truncated|schema)$/), null, "HELD"]);
    expect(recipients).toEqual(
      status === "SENT" ? [expect.stringMatching(/^(payables|controller)@larkfield\.example$/)] : [],
    );
  });

  test("through Ollama with a wrong digest is held, and the model is not asked", async () => {
    expect(await decide(`ollama("${MODEL}", digest="${"0".repeat(12)}")`)).toMatchObject({
      read: { cause: "pin", value: null, output_tokens: null, model: { served: local.digest } },
      status: "HELD",
      recipients: [],
    });
  });
});
