import type { Cause, Model, ModelIdentity, ModelReply, ModelRequest } from "@shio/models";
import {
  ambient,
  callOrSuspend,
  Dict,
  fail,
  fromHost,
  type Json,
  List,
  ShioObject,
  type Steps,
  settle,
  toHost,
  toPlainJson,
  typeName,
  type Value,
} from "@shio/values";
import { Interruption, untilInterrupted } from "../execution/interruption.ts";
import { describe, toException } from "../execution/signals.ts";
import type { Strand } from "../execution/strand.ts";
import type { Source } from "./source.ts";

/** A request, with the parts that its prompt was built from. */
export interface Question extends ModelRequest {
  name: string;
  key: Value;
  ask: string;
  sources: readonly Source[];
  context: readonly [name: string, value: Value][];
}

/** What `by` takes. */
export abstract class ModelValue extends ShioObject {
  abstract readonly identity: ModelIdentity;

  abstract answer(question: Question, strand: Strand): Promise<ModelReply>;

  get typeName(): string {
    return "model";
  }

  override repr(): string {
    return `<model ${this.identity.provider} ${this.identity.name}>`;
  }

  override encode(): Json {
    return { $model: { ...this.identity } };
  }
}

export class BackEnd extends ModelValue {
  readonly identity: ModelIdentity;

  constructor(private readonly model: Model) {
    super();
    this.identity = model.identity;
  }

  /** A model of the host's own making may neither answer nor heed the signal. */
  async answer({ prompt, images, schema, schemaName, signal }: Question, { session }: Strand): Promise<ModelReply> {
    const asked = this.model.ask({ prompt, images, schema, schemaName, signal });
    try {
      return await untilInterrupted(asked, session.platform, signal);
    } catch (thrown) {
      if (!(thrown instanceof Interruption)) throw thrown;
      return unanswered(thrown);
    }
  }
}

/** `replay(fn)`. Its code is part of the program, so it counts as pinned. */
export class Replay extends ModelValue {
  readonly identity: ModelIdentity = { provider: "replay", name: "replay", pin: "replay" };

  constructor(private readonly respond: Value) {
    super();
  }

  /** The function stands for a model, so it runs outside the agent and what it does is not journalled. */
  async answer(question: Question, strand: Strand): Promise<ModelReply> {
    try {
      const outside = strand.fork(strand.session.frozenBelow ?? ambient.floor, false);
      const raw = await untilInterrupted(outside.drive(this.reply(question)), strand.session.platform, question.signal);
      return { ok: true, raw, served: null, usage: null };
    } catch (thrown) {
      if (thrown instanceof Interruption) return unanswered(thrown);
      return noReply("transport", `replay(fn) raised ${describe(toException(thrown))}`);
    }
  }

  private *reply(question: Question): Steps<string> {
    return toReplyText(yield* settle(callOrSuspend(this.respond, [new ReplayRequest(question)])));
  }
}

/** A string is the raw reply; anything else is its JSON. */
export function toReplyText(saved: Value): string {
  return typeof saved === "string" ? saved : toPlainJson(saved);
}

export function noReply(cause: Cause, message: string): ModelReply {
  return { ok: false, cause, message, raw: null, served: null, usage: null };
}

function unanswered({ cause }: Interruption): ModelReply {
  return noReply(
    "transport",
    cause === "stalled" ? "the model gave a promise that never settles" : "the run was cancelled",
  );
}

export function toModel(value: Value): ModelValue {
  if (value instanceof ModelValue) return value;
  return fail(
    "TypeError",
    `a ${typeName(value)} is not a model; make one with ollama(...), openai_compat(...) or replay(fn)`,
  );
}

class ReplayRequest extends ShioObject {
  constructor(private readonly question: Question) {
    super();
  }

  get typeName(): string {
    return "Request";
  }

  override attribute(name: string): Value | undefined {
    if (name === "name" || name === "key" || name === "ask") return this.question[name];
    if (name === "sources") return new List([...this.question.sources]);
    if (name === "context") return Dict.from(this.question.context);
    return name === "json_schema" ? fromHost(this.question.schema, () => null) : undefined;
  }

  override toHost(): unknown {
    const { name, key, ask, sources, context, schema } = this.question;
    return {
      name,
      key: toHost(key),
      ask,
      sources: sources.map(toHost),
      context: toHost(Dict.from(context)),
      json_schema: schema,
    };
  }
}
