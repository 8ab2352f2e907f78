import { type Body, canonicalJson, type JournalItem, type Json, type ReadItem } from "@shio/ledger";
import type { Cause, ModelReply } from "@shio/models";
import type { Policies, Rules, Table } from "@shio/policy";
import { type Agent, noReply, type Question, revive, stopRehearsal, type Understudy } from "@shio/runtime";
import { decode, type ExceptionName, encode, exceptions, str, type Value } from "@shio/values";
import { isSameJson, Queues } from "../equality.ts";

/** Why a replay could not go on without guessing. */
export interface Gap {
  kind: "no-answer" | "prompt-changed";
  why: string;
}

/** Answers from a record. Items are found by agent path, name, key and occurrence, never by line. */
export class Playback implements Understudy {
  readonly time: number;
  gap: Gap | undefined;
  answersUsed = 0;
  private readonly reads = new Queues<ReadItem>();
  private readonly journal = new Queues<JournalItem>();
  private readonly actions = new Set<string>();

  constructor(
    private readonly body: Body,
    private readonly comparesPrompts = true,
  ) {
    this.time = Date.parse(body.time);
    for (const read of body.reads) this.reads.add(identify(read.agent, read.name, read.key), read);
    for (const item of body.journal) {
      const isRefusal = item.kind === "attribute" && isSameJson(item.result, { $handle: item.name, refused: true });
      if (!isRefusal) this.journal.add(identifyItem(item.agent, item.kind, item.name, item.arguments), item);
      if (isRefusal || item.kind === "action") this.actions.add(item.name);
    }
  }

  /** The recorded inputs. One that the record lacks takes its default. */
  inputsOf({ definition }: Agent, haveFields = true): (Value | undefined)[] {
    return definition.parameters.map(({ name, fallback }) => {
      const recorded = Object.hasOwn(this.body.inputs, name) ? this.body.inputs[name] : undefined;
      if (recorded !== undefined) return revive(recorded, haveFields);
      return fallback === undefined ? this.stop("no-answer", `the record has no input '${name}'`) : undefined;
    });
  }

  reply(agent: string, { name, key, prompt }: Question): ModelReply {
    const read = this.reads.take(identify(agent, name, encode(key, false)));
    if (!read) return this.stop("no-answer", `the record has no reply for '${name}'`);
    if (this.comparesPrompts && !isSameJson(read.prompt, encode(prompt, false))) {
      return this.stop("prompt-changed", `the prompt of '${name}' has changed`);
    }
    this.answersUsed++;
    return this.replyOf(read);
  }

  recall(agent: string, kind: JournalItem["kind"], name: string, args: Value, _isThere?: boolean): Value | undefined {
    const id = identifyItem(agent, kind, name, encode(args, true));
    const item =
      this.journal.take(id) ?? (kind === "lookup" || kind === "attribute" ? this.journal.last(id) : undefined);
    if (!item) return kind === "attribute" ? undefined : this.unanswered(kind, name);
    if (item.error === null) return revive(item.result);
    const { type, message = "" } = item.error as { type: ExceptionName; message?: Json }; // As the runtime writes it.
    throw (exceptions[type] ?? exceptions.HostError).create(decode(message));
  }

  lacks(agent: string, path: string): boolean {
    return (this.journal.last(identifyItem(agent, "attribute", path, null))?.error ?? null) !== null;
  }

  /** A name that the top level imported is noted by the agent that first uses it as a value. */
  doubt(path: string): void {
    const isHandle = ({ kind, name, result }: JournalItem): boolean =>
      kind === "attribute" && name === path && isSameJson(result, { $handle: path });
    if (!this.body.journal.some(isHandle)) this.stop("no-answer", `the record has no value for ${path}`);
  }

  /** A function that the record never saw is given the benefit, and then has no answer. */
  isLookup(name: string): boolean {
    return !this.actions.has(name);
  }

  /** The tables as the decision read them. */
  recordedPolicies(): Policies {
    const rules: Rules = { stamps: [], approvers: [], handlingOf: () => "vault", table: (name) => this.table(name) };
    return { inForce: () => rules };
  }

  protected replyOf({ cause, raw, wrapped_in }: ReadItem): ModelReply {
    if (raw === null || (cause !== null && cause !== "schema"))
      return noReply((cause ?? "transport") as Cause, "as recorded");
    const reply = { ok: true, raw: str(decode(raw)), served: null, usage: null } as const;
    return wrapped_in === undefined ? reply : { ...reply, wrappedIn: wrapped_in };
  }

  private unanswered(kind: JournalItem["kind"], name: string): Value | undefined {
    const what = kind === "lookup" || kind === "action" ? `${name}() with these arguments` : `this use of the ${kind}`;
    return this.stop("no-answer", `the record has no answer for ${what}`);
  }

  private stop(kind: Gap["kind"], why: string): never {
    this.gap ??= { kind, why };
    return stopRehearsal(why);
  }

  private table(name: string): Table {
    const hint = "give --policies to take it from there";
    const found = this.body.tables?.find((table) => table.name === name);
    if (!found) return this.stop("no-answer", `the record has no table "${name}"; ${hint}`);
    const { values: recorded, ...stamp } = found;
    const values = new Map(Object.entries(recorded));
    const get = (key: string): Json =>
      Object.hasOwn(recorded, key)
        ? (recorded[key] ?? null)
        : this.stop("no-answer", `the record has no '${key}' of "${name}"; ${hint}`);
    return { stamp, values: Object.assign(values, { get }) };
  }
}

/** Whether a call only looks may be marked anew, and does not change what it gave. */
function identifyItem(agent: string, kind: JournalItem["kind"], name: string, args: Json): string {
  return identify(agent, `${kind === "lookup" ? "action" : kind} ${name}`, args);
}

function identify(agent: string, name: string, detail: Json): string {
  return detail === null ? `${agent} ${name}` : `${agent} ${name} ${canonicalJson(detail)}`;
}
