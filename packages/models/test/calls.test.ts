import { describe, expect, test, vi } from "vitest";
import { anthropic, ollama, openaiCompat } from "../src/index.ts";
import { connect, network, request } from "./support/models.ts";
import { failures, KEY, says, serve } from "./support/provider.ts";

const TIMEOUT_MS = 50_000;

/** Notes each pause between attempts instead of waiting it out. */
function impatient() {
  const pauses = [];
  const after = (ms, action) => {
    if (ms !== TIMEOUT_MS) pauses.push(ms);
    return network.after(ms === TIMEOUT_MS ? ms : 0, action);
  };
  return { pauses, via: { ...network, after, random: () => 0, now: () => Date.UTC(2027, 0, 1) } };
}

test.each(failures('{"a": 1}'))("%s: %s", async (protocol, _, answer, cause, words) => {
  const server = await serve(() => answer);
  const reply = await connect[protocol](server.url, { retries: 0 }).ask(request);
  expect(reply).toMatchObject({ ok: false, cause, message: expect.stringMatching(words) });
  expect(reply.message).not.toMatch(/\p{C}/u);
  expect(JSON.stringify(reply)).not.toContain(KEY.slice(0, 12));
  expect(server.requests).toHaveLength(1);
});

describe.each(["ollama", "openai", "anthropic"])("%s", (protocol) => {
  test("gives the text as it came, what was served and the token counts", async () => {
    const server = await serve(() => says[protocol](" é😀 "));
    expect(await connect[protocol](server.url).ask(request)).toEqual({
      ok: true,
      raw: " é😀 ",
      served: "served",
      usage: { inputTokens: 7, outputTokens: 3 },
    });
  });

  test("says that the server is not running", async () => {
    const server = await serve(() => {});
    await server.stop();
    const reply = await connect[protocol](server.url).ask(request);
    expect(reply).toMatchObject({
      cause: "transport",
      message: expect.stringContaining(`no server is running at ${server.url};`),
    });
  });

  test("times out in the middle of a body, and hangs up", async () => {
    const closed = vi.fn();
    const server = await serve((_, response) => void response.on("close", closed).write("{"));
    expect(await connect[protocol](server.url, { timeoutMs: 300 }).ask(request)).toMatchObject({ cause: "timeout" });
    await vi.waitFor(() => expect(closed).toHaveBeenCalledTimes(server.requests.length));
  });

  test("tries again after a dropped connection", async () => {
    const server = await serve((_, response) =>
      server.requests.length === 1 ? void response.destroy() : says[protocol]("1"),
    );
    expect(await connect[protocol](server.url, { timeoutMs: TIMEOUT_MS }, impatient().via).ask(request)).toMatchObject({
      ok: true,
    });
  });
});

test.each([
  ["a busy server, doubling the pause", { status: 529 }, [500, 1000, 2000]],
  ["Retry-After in seconds", { status: 429, headers: { "retry-after": "3" } }, [3000, 3000, 3000]],
  [
    "Retry-After as a date",
    { status: 503, headers: { "retry-after": "Fri, 01 Jan 2027 00:00:07 GMT" } },
    [7000, 7000, 7000],
  ],
  ["retry-after-ms first", { status: 429, headers: { "retry-after": "3", "retry-after-ms": "20" } }, [20, 20, 20]],
  ["a wait of over a minute, never", { status: 429, headers: { "retry-after": "3600" } }, []],
  ["a bad request, never", { status: 400 }, []],
  ["an empty account, never", { status: 429, body: { error: { type: "insufficient_quota" } } }, []],
  ["x-should-retry: false, never", { status: 500, headers: { "x-should-retry": "false" } }, []],
  ["x-should-retry: true", { status: 400, headers: { "x-should-retry": "true" } }, [500, 1000, 2000]],
])("retries %s", async (_, answer, expected) => {
  const server = await serve(() => ({ body: {}, ...answer }));
  const { pauses, via } = impatient();
  const reply = await connect.openai(server.url, { retries: 3, timeoutMs: TIMEOUT_MS }, via).ask(request);
  expect([reply.cause, pauses, server.requests.length]).toEqual(["transport", expected, expected.length + 1]);
});

test("no more calls than the limit are in flight, and they start in order", async () => {
  let [open, most] = [0, 0];
  const server = await serve(async ({ body }) => {
    most = Math.max(most, ++open);
    await vi.waitFor(() => expect(most).toBeGreaterThanOrEqual(3), { interval: 2 });
    await new Promise((resolve) => setTimeout(resolve, 5));
    open--;
    return says.openai(body.messages[0].content);
  });
  const started = [];
  const fetch = (url, init) => started.push(JSON.parse(init.body).messages[0].content) && network.fetch(url, init);
  const model = connect.openai(server.url, { concurrency: 3 }, { ...network, fetch });
  const prompts = Array.from({ length: 20 }, (_, i) => String(i));
  const replies = await Promise.all(prompts.map((prompt) => model.ask({ ...request, prompt })));
  expect([most, started, replies.map(({ raw }) => raw)]).toEqual([3, prompts, prompts]);
});

test.each([
  ["in flight", () => {}],
  ["pausing", () => ({ status: 429, headers: { "retry-after": "50" }, body: {} })],
])("cancelling rejects a call that is %s and one that waits its turn, and frees the slot", async (_, first) => {
  const server = await serve(() => (server.requests.length === 1 ? first() : says.openai("1")));
  const model = connect.openai(server.url, { concurrency: 1 });
  const controller = new AbortController();
  const calls = Promise.allSettled([1, 2].map(() => model.ask({ ...request, signal: controller.signal })));
  await vi.waitFor(() => expect(server.requests).toHaveLength(1));
  controller.abort("enough");
  expect(await calls).toEqual([1, 2].map(() => ({ status: "rejected", reason: "enough" })));
  await expect(model.ask({ ...request, signal: controller.signal })).rejects.toBe("enough");
  expect(await model.ask(request)).toMatchObject({ ok: true });
  expect(server.requests).toHaveLength(2);
});

test.each([
  ["UNSET_KEY", /the variable UNSET_KEY is not set/],
  ["BROKEN_KEY", /BROKEN_KEY holds characters/],
  ["gsk_pastedByMistake", /^(?!.*gsk).*key_env= names is not set/],
])("with key_env=%s nothing is sent", async (keyEnv, words) => {
  const server = await serve(() => says.openai("1"));
  for (const protocol of ["openai", "anthropic"]) {
    expect((await connect[protocol](server.url, { keyEnv }).ask(request)).message).toMatch(words);
  }
  expect(server.requests).toEqual([]);
});

test("a key in the address is sent but never shown", async () => {
  const server = await serve(({ path }) => ({ status: 400, body: { error: `cannot serve ${path}` } }));
  const model = openaiCompat(network, "m", `${server.url}/v1?key=${KEY}`);
  expect(JSON.stringify([model, await model.ask(request)])).not.toContain(KEY);
  expect(server.requests[0].path).toBe(`/v1/chat/completions?key=${KEY}`);
});

test.each([
  ["bad-model", () => ollama(offline, "")],
  ["bad-option", () => ollama(offline, "m", { digest: "abc" })],
  ["bad-option", () => ollama(offline, "m", { digest: "" })],
  ["bad-option", () => ollama(offline, "m", { concurrency: 0 })],
  ["bad-option", () => ollama(offline, "m", { timeoutMs: Number.NaN })],
  ["unknown-option", () => ollama(offline, "m", { pinned: "x" })],
  ["bad-option", () => openaiCompat(offline, "m", "http://127.0.0.1", { keyEnv: KEY })],
  ["bad-option", () => openaiCompat(offline, "m", "http://127.0.0.1", { pinned: " " })],
  ["bad-address", () => openaiCompat(offline, "m", "localhost:8080")],
  ["bad-address", () => openaiCompat(offline, "m", `http://me:${KEY}@127.0.0.1`)],
  ["bad-option", () => anthropic(offline, "m", { temperature: 0 })],
])("%s: %s", (code, declare) => {
  expect(declare).toThrow(
    expect.objectContaining({ name: "ModelError", code, message: expect.not.stringContaining(KEY) }),
  );
});

const offline = { ...network, fetch: () => Promise.reject(new Error("offline")) };
