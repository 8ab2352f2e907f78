import { createServer } from "node:http";
import { onTestFinished } from "vitest";

export const KEY = "sk-test-0123456789abcdef";
export const DIGEST = "a1b2c3d4e5f6".padEnd(64, "0");

/**
 * A loopback server for one test. `answer(request, response)` returns `{ status?, headers?, body }`, or nothing if it
 * deals with the response itself.
 */
export async function serve(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const text = Buffer.concat(await incoming.toArray()).toString();
    const request = { path: incoming.url, headers: incoming.headers, body: text ? JSON.parse(text) : null };
    requests.push(request);
    const reply = await answer(request, response);
    if (!reply) return;
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
    response.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, stop };
}

/** How each protocol says that the model wrote `text`, and then stopped for a reason. */
export const says = {
  ollama: (text, done_reason = "stop") => ({
    body: { model: "served", message: { content: text }, done: true, done_reason, prompt_eval_count: 7, eval_count: 3 },
  }),
  openai: (text, finish_reason = "stop") => ({
    body: {
      model: "served",
      choices: [{ message: { content: text }, finish_reason }],
      usage: { prompt_tokens: 7, completion_tokens: 3 },
    },
  }),
  anthropic: (text, stop_reason = "end_turn") => ({
    body: {
      model: "served",
      content: [
        { type: "thinking", thinking: "hm" },
        { type: "text", text },
      ],
      stop_reason,
      usage: { input_tokens: 7, output_tokens: 3 },
    },
  }),
};

const error = (status, details) => ({ status, body: { error: details } });

/** Every way in which a provider fails, as [protocol, name, answer, cause, words of our message]. `text` is a good reply. */
export function failures(text) {
  const choice = (fields) => ({
    body: { choices: [{ finish_reason: "stop", message: { content: text }, ...fields }] },
  });
  const common = (protocol) => {
    const good = says[protocol](text).body;
    return [
      [
        "an error inside HTTP 200",
        { body: { ...good, error: { message: "late\n\x1b[0m" } } },
        "transport",
        /"late \[0m"/,
      ],
      ["a good body under HTTP 500", { status: 500, body: good }, "transport", /HTTP 500/],
      ["a page of HTML", { body: "<html>" }, "transport", /did not answer with JSON/],
      ["an empty object", { body: {} }, "transport", /did not finish/],
      ["null", { body: "null" }, "transport", /did not answer with JSON/],
      ["a body over the limit", { body: { ...good, padding: "x".repeat(9 * 2 ** 20) } }, "transport", /over 8 MiB/],
      ["a redirect", { status: 307, headers: { location: "/elsewhere" }, body: good }, "transport", /redirects/],
      ["a denied key", error(401, { message: `bad key ${KEY.slice(0, 12)}` }), "transport", /access was denied/],
    ].map((row) => [protocol, ...row]);
  };
  return [
    ...["ollama", "openai", "anthropic"].flatMap(common),
    ["ollama", "a cut-off reply", says.ollama(text, "length"), "truncated", /max_tokens/],
    ["ollama", "an abandoned reply", { body: { message: { content: text }, done: false } }, "truncated", /cut off/],
    ["ollama", "an unloaded model", says.ollama(text, "unload"), "transport", /'unload'/],
    ["ollama", "a missing model", error(404, "model 'm' not found"), "transport", /ollama pull m/],
    [
      "ollama",
      "a long prompt",
      error(400, "the input length exceeds the context length"),
      "context_overflow",
      /num_ctx/,
    ],
    ["openai", "a cut-off reply", says.openai(text, "length"), "truncated", /max_tokens/],
    ["openai", "a filtered reply", says.openai(text, "content_filter"), "refused", /refused/],
    ["openai", "a refusal", choice({ message: { content: text, refusal: "no" } }), "refused", /refused/],
    ["openai", "a tool call", says.openai(text, "tool_calls"), "transport", /'tool_calls'/],
    [
      "openai",
      "an error in the choice",
      choice({ error: { code: 502, message: "upstream" } }),
      "transport",
      /502.*upstream/,
    ],
    [
      "openai",
      "JSON left in the reasoning",
      choice({ message: { content: "", reasoning_content: text } }),
      "schema",
      /reasoning/,
    ],
    ["openai", "OpenAI's long prompt", error(400, { code: "context_length_exceeded" }), "context_overflow", /too long/],
    [
      "openai",
      "llama.cpp's long prompt",
      error(400, { type: "exceed_context_size_error" }),
      "context_overflow",
      /too long/,
    ],
    [
      "openai",
      "vLLM's long prompt",
      { status: 400, body: { message: "maximum context length is 9" } },
      "context_overflow",
      /too long/,
    ],
    ["openai", "Gemini's error", { status: 400, body: [{ error: { message: "no seed" } }] }, "transport", /"no seed"/],
    [
      "openai",
      "no structured output",
      error(400, "'response_format.type' must be 'text'"),
      "transport",
      /pass structured=False/,
    ],
    ["openai", "no credit", error(429, { code: "insufficient_quota" }), "transport", /no credit/],
    ["openai", "an echoed key", error(400, { message: `header ${KEY} is odd` }), "transport", /header \*\*\* is odd/],
    ["anthropic", "a cut-off reply", says.anthropic(text, "max_tokens"), "truncated", /max_tokens/],
    ["anthropic", "a refusal", says.anthropic(text, "refusal"), "refused", /refused/],
    ["anthropic", "a failed schema", says.anthropic(text, "schema_enforcement_failed"), "schema", /simplify/],
    [
      "anthropic",
      "a full window",
      says.anthropic(text, "model_context_window_exceeded"),
      "context_overflow",
      /too long/,
    ],
    [
      "anthropic",
      "a long prompt",
      error(400, { message: "prompt is too long: 9 > 8" }),
      "context_overflow",
      /too long/,
    ],
    [
      "anthropic",
      "a spend limit",
      error(429, { details: { error_code: "enforced_spend_limit_reached" } }),
      "transport",
      /no credit/,
    ],
  ];
}
