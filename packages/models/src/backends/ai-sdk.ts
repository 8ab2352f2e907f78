import { Caller } from "../call/caller.ts";
import { type Completion, Failure, REFUSED, TRUNCATED, unfinished } from "../call/failure.ts";
import { joinTextParts, pick, pickList, pickText, toUsage } from "../call/json.ts";
import { toRejectionFailure } from "../call/rejection.ts";
import type { Model, ModelRequest, Network } from "../model.ts";
import { HOSTED_RULES, type HostedOptions, ModelError, parseOptions } from "../options.ts";
import { toStrictRequest } from "../text/schema.ts";

/** The part of a Vercel AI SDK language model that Shio uses, so that it need not import the SDK. */
export interface AiSdkModel {
  readonly specificationVersion: "v2" | "v3";
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: object): PromiseLike<unknown>;
}

export type AiSdkOptions = HostedOptions;

export function isAiSdkModel(value: unknown): value is AiSdkModel {
  const version = pick(value, "specificationVersion");
  const isNamed = pickText(value, "provider") !== null && pickText(value, "modelId") !== null;
  return (version === "v2" || version === "v3") && isNamed && typeof pick(value, "doGenerate") === "function";
}

/** Takes a model object, never an id: the SDK would send a plain string through Vercel's gateway. */
export function fromAiSdk(network: Network, model: AiSdkModel, given: AiSdkOptions = {}): Model {
  if (!isAiSdkModel(model)) {
    throw new ModelError(
      "bad-model",
      'ai_sdk() needs a language model object of AI SDK 5 or 6, such as openai("gpt-5")',
    );
  }
  const options = parseOptions("ai_sdk", given, HOSTED_RULES);

  async function attempt(request: ModelRequest, abortSignal: AbortSignal): Promise<Completion> {
    const strict = options.structured === false ? null : toStrictRequest(request);
    const files = request.images.map(({ mediaType, base64 }) => ({ type: "file", mediaType, data: base64 }));
    try {
      const result = await model.doGenerate({
        prompt: [{ role: "user", content: [{ type: "text", text: strict?.prompt ?? request.prompt }, ...files] }],
        responseFormat: strict ? { type: "json", schema: strict.schema, name: strict.name } : undefined,
        maxOutputTokens: options.maxTokens,
        temperature: options.temperature,
        abortSignal,
      });
      return { ...toCompletion(result), wrappedIn: strict?.wrappedIn };
    } catch (error) {
      throw toFailure(error, strict !== null, network.now());
    }
  }

  const identity = { provider: model.provider, name: model.modelId, pin: options.pinned ?? null };
  return new Caller(network, identity, options, attempt);
}

/** Version 3 nests what version 2 gives directly. */
function toCompletion(result: unknown): Completion {
  const reason = pick(result, "finishReason", "unified") ?? pick(result, "finishReason");
  const tokens = (side: string): unknown => pick(result, "usage", side, "total") ?? pick(result, "usage", side);
  const failure = reason === "length" ? TRUNCATED : reason === "content-filter" ? REFUSED : unfinished(reason);
  return {
    text: joinTextParts(pickList(result, "content")),
    ending: reason === "stop" ? null : failure,
    served: pickText(result, "response", "modelId"),
    usage: toUsage(tokens("inputTokens"), tokens("outputTokens")),
  };
}

/** We do not know this model's key, so could not blank it out: the error's words are read but never repeated. */
function toFailure(error: unknown, structured: boolean, now: number): Failure {
  const status = pick(error, "statusCode");
  const isRetryable = pick(error, "isRetryable") === true;
  if (pick(error, "name") === "AI_LoadAPIKeyError")
    return new Failure("transport", "its provider has no API key; set the provider's key variable");
  if (typeof status !== "number") {
    const message = `its provider threw ${error instanceof Error ? error.name : "an error"}; call the model directly to see why`;
    return new Failure("transport", message, isRetryable ? { afterMs: undefined } : undefined);
  }
  const words = pickText(error, "message") ?? "";
  const header = (name: string): string | null =>
    name === "x-should-retry" ? String(isRetryable) : pickText(error, "responseHeaders", name);
  const rejection = {
    status,
    body: { error: { message: words, code: pickText(error, "data", "error", "code") } },
    header,
  };
  return toRejectionFailure(rejection, { now, structured, secrets: null, keyAdvice: "check the provider's key" });
}
