import { Caller } from "../call/caller.ts";
import { type Completion, Failure, OVERFLOW, REFUSED, TRUNCATED, unfinished } from "../call/failure.ts";
import { joinTextParts, pick, pickList, pickText, toUsage } from "../call/json.ts";
import { describeVariable, readKey } from "../call/key.ts";
import { Server } from "../call/server.ts";
import type { Image, Model, ModelRequest, Network } from "../model.ts";
import {
  checkModelName,
  HOSTED_RULES,
  type HostedOptions,
  type OptionRules,
  parseOptions,
  TEXT,
  VARIABLE,
} from "../options.ts";
import { toStrictRequest } from "../text/schema.ts";

export interface AnthropicOptions extends HostedOptions {
  /** The environment variable that holds the key. Default `ANTHROPIC_API_KEY`. */
  keyEnv?: string;
  baseUrl?: string;
}

const RULES: OptionRules<AnthropicOptions> = {
  keyEnv: VARIABLE,
  baseUrl: TEXT,
  ...HOSTED_RULES,
  temperature: { accepts: () => false, wanted: "left out, since Anthropic's API refuses it" },
};

const API_VERSION = "2026-10-21";
/** The API refuses a schema with more. Such a type is asked for by the prompt alone. */
const MAX_UNIONS = 16;

const ENDINGS = new Map<unknown, Failure>([
  ["refusal", REFUSED],
  ["max_tokens", TRUNCATED],
  ["model_context_window_exceeded", OVERFLOW],
  [
    "schema_enforcement_failed",
    new Failure("schema", "the model could not fit its answer to the type; simplify the type"),
  ],
]);

/** A model behind Anthropic's Messages API. `maxTokens` defaults to 8192. */
export function anthropic(network: Network, model: string, given: AnthropicOptions = {}): Model {
  checkModelName("anthropic", model);
  const options = parseOptions("anthropic", given, RULES);
  const { keyEnv = "ANTHROPIC_API_KEY", baseUrl = "https://api.anthropic.com", pinned = null } = options;
  const advice = { start: "correct base_url", key: `check the key in ${describeVariable(keyEnv)}` };
  const server = new Server(network, baseUrl.replace(/\/v1\/?$/, ""), advice);

  async function attempt(request: ModelRequest, signal: AbortSignal): Promise<Completion> {
    const key = readKey(network, keyEnv);
    const adapted = options.structured === false ? null : toStrictRequest(request);
    const strict = adapted && adapted.unions <= MAX_UNIONS ? adapted : null;
    const content = [...request.images.map(toImageBlock), { type: "text", text: strict?.prompt ?? request.prompt }];
    const body = {
      model,
      max_tokens: options.maxTokens ?? 8192,
      messages: [{ role: "user", content }],
      output_config: strict ? { format: { type: "json_schema", schema: strict.schema } } : undefined,
    };
    const headers = { "x-api-key": key, "anthropic-version": API_VERSION };
    const reply = await server.call({ path: "/v1/messages", body, headers, key, structured: strict !== null, signal });
    return { ...toCompletion(reply), wrappedIn: strict?.wrappedIn };
  }

  return new Caller(network, { provider: "anthropic", name: model, pin: pinned }, options, attempt);
}

function toImageBlock({ mediaType, base64 }: Image): object {
  return { type: "image", source: { type: "base64", media_type: mediaType, data: base64 } };
}

function toCompletion(reply: unknown): Completion {
  const reason = pick(reply, "stop_reason");
  return {
    text: joinTextParts(pickList(reply, "content")),
    ending: reason === "end_turn" ? null : (ENDINGS.get(reason) ?? unfinished(reason)),
    served: pickText(reply, "model"),
    usage: toUsage(pick(reply, "usage", "input_tokens"), pick(reply, "usage", "output_tokens")),
  };
}
