import type { JournalItem } from "@shio/ledger";
import type { ModelReply } from "@shio/models";
import { HostFunction, noReply, type Question, stopRehearsal, toReplyText, type Understudy } from "@shio/runtime";
import { call, copy, Exception, isCallable, str, toArray, type Value } from "@shio/values";
import { type Case, readOf } from "./case.ts";

export interface Variation {
  /** Ask the real model, and the real lookups where the case saves none. */
  live?: boolean;
  /** The read, counted from 0, that is to be null. */
  withoutAnswer?: number;
}

/** Answers from a case. It never lets an action reach the host. */
export class Saved implements Understudy {
  /** What the run needed and the case does not give. */
  lacking: string | undefined;
  private reads = 0;
  private readonly used = new Set<string>();
  private readonly occurrences = new Map<string, number>();

  constructor(
    private readonly saved: Case,
    readonly time: number,
    private readonly variation: Variation = {},
  ) {}

  reply(_agent: string, { name, key }: Question): ModelReply | undefined {
    const occurrence = (this.occurrences.get(name) ?? 0) + 1;
    this.occurrences.set(name, occurrence);
    if (this.reads++ === this.variation.withoutAnswer)
      return noReply("transport", "no answer, for the fail-closed test");
    if (this.variation.live) return undefined;
    const label = [`${name}[${str(key)}]`, `${name}#${occurrence}`, name].find((candidate) =>
      this.saved.replies.has(candidate),
    );
    if (label === undefined)
      return this.stop(`the case has no reply for '${key === null ? name : `${name}[${str(key)}]`}'`);
    this.used.add(label);
    const reply = this.saved.replies.get(label) ?? null;
    return reply === null
      ? noReply("transport", "the case gives no answer")
      : { ok: true, raw: toReplyText(reply), served: null, usage: null };
  }

  recall(_agent: string, kind: JournalItem["kind"], name: string, args: Value): Value | undefined {
    if (kind === "clock") return this.time;
    if (kind === "attribute") return this.attribute(name);
    if (kind !== "lookup" && kind !== "action") return undefined;
    const answer = this.saved.lookups.has(name) ? this.saved.lookups.get(name) : this.saved.actions.get(name);
    if (answer instanceof HostFunction || answer === undefined) {
      if (kind === "action") return null;
      return answer || this.variation.live ? undefined : this.stop(`the case has no answer for the lookup ${name}`);
    }
    const given = isCallable(answer) ? call(answer, toArray(args)) : answer;
    if (given instanceof Exception) throw given.type.create(...given.args);
    return copy(given);
  }

  lacks(): boolean {
    return false;
  }

  /** A case that names one of its functions takes it for a host object. */
  doubt(path: string): void {
    const { lookups, actions, expected } = this.saved;
    const names = [...lookups.keys(), ...actions.keys(), ...(expected.calls ?? [])];
    if (names.some((name) => name.replace(/^\./, "").startsWith(`${path}.`))) return;
    this.stop(path.includes(".") ? `the case has no lookup '.${path}'` : `the case has no input '${path}'`);
  }

  /** A reply for one key or turn that was never asked for, although the read fell back on its general reply. */
  get mislabelled(): string | undefined {
    const label = [...this.saved.replies.keys()].find((each) => !this.used.has(each) && this.used.has(readOf(each)));
    return label && `no read took the reply '${label}'`;
  }

  isLookup(name: string): boolean {
    return this.saved.lookups.has(name);
  }

  private stop(why: string): never {
    this.lacking ??= why;
    return stopRehearsal(why);
  }

  /** A plain attribute is saved with a dot before its name, to tell it from a call. */
  private attribute(name: string): Value | undefined {
    const saved = this.saved.lookups.get(`.${name}`);
    return saved === undefined ? undefined : copy(saved);
  }
}
