import { Caller } from "../call/caller.ts";
import { type Completion, Failure, TRUNCATED, toOneLine, unfinished } from "../call/failure.ts";
import { pick, pickList, pickText, toUsage } from "../call/json.ts";
import { errorIn } from "../call/rejection.ts";
import { type Exchange, Server } from "../call/server.ts";
import type { Model, ModelRequest, Network } from "../model.ts";
import {
  between,
  COMMON_RULES,
  type CommonOptions,
  checkModelName,
  FLAG,
  matching,
  type OptionRules,
  parseOptions,
  TEXT,
  wholeFrom,
} from "../options.ts";
import { toOllamaAddress } from "./ollama-host.ts";

export interface OllamaOptions extends CommonOptions {
  /** Twelve or more hex digits of the digest, as `ollama list` shows. It is checked before and after each call. */
  digest?: string;
  /** Default: `OLLAMA_HOST`, else 127.0.0.1:11434. */
  host?: string;
  /** The context window, in tokens. */
  numCtx?: number;
  seed?: number;
  topP?: number;
  topK?: number;
  structured?: boolean;
}

const RULES: OptionRules<OllamaOptions> = {
  digest: matching(/^(?:sha256[:-])?[\da-f]{12,64}$/i, "12 to 64 hex digits, as 'ollama list' shows"),
  host: TEXT,
  numCtx: wholeFrom(1),
  seed: wholeFrom(0),
  topP: between(0, 1),
  topK: wholeFrom(0),
  structured: FLAG,
  ...COMMON_RULES,
};

/** The smallest default window of any Ollama. */
const SMALLEST_CONTEXT = 2048;
const TOO_LONG = new Failure(
  "context_overflow",
  "the prompt is too long for the model; raise num_ctx=, or send less text",
);
const IN_THE_CLOUD = new Failure("pin", "it runs in Ollama's cloud, where no digest can be checked; use a local model");

/** A model served by Ollama. The temperature defaults to 0. */
export function ollama(network: Network, name: string, given: OllamaOptions = {}): Model {
  checkModelName("ollama", name);
  const options = parseOptions("ollama", given, RULES);
  const pin = options.digest?.toLowerCase().replace(/^sha256./, "") ?? null;
  const advice = { start: "start it with 'ollama serve'", key: "check who may use this Ollama server" };
  const server = new Server(network, toOllamaAddress(options.host ?? network.env("OLLAMA_HOST")), advice);
  const client = new OllamaClient(server, name, pin, options);
  return new Caller(network, { provider: "ollama", name, pin }, options, (request, signal) =>
    client.attempt(request, signal),
  );
}

class OllamaClient {
  private isRecent = false;

  constructor(
    private readonly server: Server,
    private readonly name: string,
    private readonly pin: string | null,
    private readonly options: OllamaOptions,
  ) {}

  /** A reply names no digest and a tag can move at any time, so a pin is checked on both sides of the call. */
  async attempt(request: ModelRequest, signal: AbortSignal): Promise<Completion> {
    const before = this.pin && (await this.servedDigest(signal));
    if (this.pin && !before?.startsWith(this.pin))
      return { text: null, ending: this.wrongDigest(before), served: before, usage: null };
    if (request.images.length > 0) await this.requireVision(signal);
    if (!this.isRecent && this.mayOverflow(request)) await this.requireRecent(signal);
    const reply = await this.chat(request, signal);
    const completion = toCompletion(reply);
    if (!this.pin) return completion;
    const after = await this.servedDigest(signal);
    const moved = new Failure("pin", "its tag moved to other weights during the call; restore the pinned ones");
    const ending = isRemote(reply) ? IN_THE_CLOUD : after === before ? completion.ending : moved;
    return { ...completion, served: after, ending };
  }

  private async chat({ prompt, images, schema }: ModelRequest, signal: AbortSignal): Promise<unknown> {
    const { temperature = 0, maxTokens, numCtx, seed, topP, topK, structured = true } = this.options;
    const body = {
      model: this.name,
      messages: [
        { role: "user", content: prompt, images: images.length ? images.map(({ base64 }) => base64) : undefined },
      ],
      format: structured ? schema : undefined,
      stream: false,
      think: false,
      truncate: false,
      shift: false,
      options: { temperature, num_predict: maxTokens, num_ctx: numCtx, seed, top_p: topP, top_k: topK },
    };
    try {
      return await this.callAboutModel({ path: "/api/chat", body, structured, signal });
    } catch (error) {
      throw error instanceof Failure && error.cause === "context_overflow" ? TOO_LONG : error;
    }
  }

  private async callAboutModel(exchange: Exchange): Promise<unknown> {
    const answer = await this.server.send(exchange);
    if (answer.status === 404 && errorIn(answer.body)) throw this.notPulled();
    return this.server.accept(answer, exchange);
  }

  private async servedDigest(signal: AbortSignal): Promise<string> {
    const wanted = toFullName(this.name);
    if (/[:-]cloud$/.test(wanted)) throw IN_THE_CLOUD;
    const models = pickList(await this.server.call({ path: "/api/tags", signal }), "models");
    const model = models.find((entry) => toFullName(pickText(entry, "name") ?? "") === wanted);
    if (!model) throw this.notPulled();
    if (isRemote(model)) throw IN_THE_CLOUD;
    return (pickText(model, "digest") ?? "").toLowerCase().replace(/^sha256:/, "");
  }

  /** A text-only model would answer without having seen the images. */
  private async requireVision(signal: AbortSignal): Promise<void> {
    const shown = await this.callAboutModel({ path: "/api/show", body: { model: this.name }, signal });
    if (pickList(shown, "capabilities").includes("vision")) return;
    throw new Failure("transport", "it cannot see images; use a vision model, or give it text");
  }

  /** A token is at least one byte. */
  private mayOverflow({ prompt, images }: ModelRequest): boolean {
    const window = Math.min(this.options.numCtx ?? SMALLEST_CONTEXT, SMALLEST_CONTEXT);
    return images.length > 0 || prompt.length > window || new TextEncoder().encode(prompt).length > window;
  }

  /** Before 0.12.6 Ollama ignores `truncate: false`. A build from source calls itself 0.0.0. */
  private async requireRecent(signal: AbortSignal): Promise<void> {
    const version = pickText((await this.server.send({ path: "/api/version", signal })).body, "version") ?? "";
    if (/^0\.(?:[1-9]\.|1[01]\.|12\.[0-5](?!\d))/.test(version)) {
      throw new Failure(
        "transport",
        `Ollama ${toOneLine(version)} cuts long prompts silently; upgrade to 0.12.6 or later`,
      );
    }
    this.isRecent = true;
  }

  private wrongDigest(served: string | null): Failure {
    const found = toOneLine(served ?? "").slice(0, this.pin?.length) || "unknown";
    return new Failure(
      "pin",
      `the served digest is ${found}, not the pinned ${this.pin}; restore those weights, or change digest=`,
    );
  }

  private notPulled(): Failure {
    return new Failure("transport", `it is not on ${this.server.origin}; run 'ollama pull ${toOneLine(this.name)}'`);
  }
}

function toCompletion(reply: unknown): Completion {
  const [done, reason] = [pick(reply, "done"), pick(reply, "done_reason")];
  const isCut = done === false || reason === "length";
  return {
    text: pickText(reply, "message", "content"),
    ending: isCut ? TRUNCATED : done === true && reason === "stop" ? null : unfinished(reason),
    served: pickText(reply, "model"),
    usage: toUsage(pick(reply, "prompt_eval_count"), pick(reply, "eval_count")),
  };
}

function toFullName(name: string): string {
  const short = name.toLowerCase().replace(/^(?:registry\.ollama\.ai\/)?(?:library\/)?/, "");
  return /:[^/]*$/.test(short) ? short : `${short}:latest`;
}

function isRemote(json: unknown): boolean {
  return Boolean(pick(json, "remote_host") || pick(json, "remote_model"));
}
