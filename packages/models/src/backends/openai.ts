import { Caller } from "../call/caller.ts";
import { type Completion, Failure, REFUSED, TRUNCATED, unfinished } from "../call/failure.ts";
import { joinTextParts, pick, pickText, toUsage } from "../call/json.ts";
import { describeVariable, readKey } from "../call/key.ts";
import { wordsOf } from "../call/rejection.ts";
import { type Exchange, Server } from "../call/server.ts";
import type { Image, Model, ModelRequest, Network } from "../model.ts";
import {
  checkModelName,
  HOSTED_RULES,
  type HostedOptions,
  type OptionRules,
  parseOptions,
  VARIABLE,
} from "../options.ts";
import { toStrictRequest } from "../text/schema.ts";

export interface OpenaiOptions extends HostedOptions {
  /** The environment variable that holds the key. With none, no key is sent. */
  keyEnv?: string;
}

const RULES: OptionRules<OpenaiOptions> = { keyEnv: VARIABLE, ...HOSTED_RULES };

/** A model behind OpenAI's chat completions API, whoever serves it. No optional field is sent unless it is set. */
export function openaiCompat(network: Network, model: string, baseUrl: string, given: OpenaiOptions = {}): Model {
  checkModelName("openai_compat", model);
  const options = parseOptions("openai_compat", given, RULES);
  const { keyEnv, pinned = null, structured = true, temperature, maxTokens } = options;
  const key = keyEnv ? `check the key in ${describeVariable(keyEnv)}` : "name the key's variable in key_env=";
  const server = new Server(network, baseUrl, { start: "start it, or correct base_url", key });
  let limitField = "max_tokens";

  async function attempt(request: ModelRequest, signal: AbortSignal): Promise<Completion> {
    const key = keyEnv && readKey(network, keyEnv);
    const strict = structured ? toStrictRequest(request) : null;
    const sentField = limitField;
    const body = {
      model,
      messages: [{ role: "user", content: toContent(strict?.prompt ?? request.prompt, request.images) }],
      response_format: strict
        ? { type: "json_schema", json_schema: { name: strict.name, strict: true, schema: strict.schema } }
        : undefined,
      temperature,
      [sentField]: maxTokens,
    };
    const headers = key ? { authorization: `Bearer ${key}` } : undefined;
    const exchange: Exchange = { path: "/chat/completions", body, headers, key, structured: strict !== null, signal };
    const answer = await server.send(exchange);
    // Some servers know only the old name of the limit, and OpenAI's reasoning models only the new.
    if (answer.status === 400 && sentField === "max_tokens" && wordsOf(answer.body).includes("max_completion_tokens")) {
      limitField = "max_completion_tokens";
      return attempt(request, signal);
    }
    return { ...toCompletion(server.accept(answer, exchange)), wrappedIn: strict?.wrappedIn };
  }

  return new Caller(network, { provider: "openai_compat", name: model, pin: pinned }, options, attempt);
}

function toContent(text: string, images: readonly Image[]): unknown {
  if (images.length === 0) return text;
  const toPart = ({ mediaType, base64 }: Image): object => ({
    type: "image_url",
    image_url: { url: `data:${mediaType};base64,${base64}` },
  });
  return [{ type: "text", text }, ...images.map(toPart)];
}

function toCompletion(reply: unknown): Completion {
  const choice = pick(reply, "choices", 0);
  const content = pick(choice, "message", "content");
  const text = Array.isArray(content) ? joinTextParts(content) : pickText(content);
  return {
    text: text || (pickText(choice, "message", "refusal") ?? text),
    ending: toEnding(choice, text),
    served: pickText(reply, "model"),
    usage: toUsage(pick(reply, "usage", "prompt_tokens"), pick(reply, "usage", "completion_tokens")),
  };
}

function toEnding(choice: unknown, text: string | null): Failure | null {
  const reason = pick(choice, "finish_reason");
  if (pick(choice, "message", "refusal") || reason === "content_filter") return REFUSED;
  if (reason === "length") return TRUNCATED;
  if (reason !== "stop") return unfinished(reason);
  if (!text?.trim() && (pick(choice, "message", "reasoning_content") || pick(choice, "message", "reasoning"))) {
    return new Failure(
      "schema",
      "the answer is empty and all its text is in the reasoning; turn reasoning off in the server, or pass structured=False",
    );
  }
  return null;
}
