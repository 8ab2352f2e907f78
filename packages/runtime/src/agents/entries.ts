import { copy, List, Struct, type Value } from "@shio/values";
import { currentStrand } from "../execution/strand.ts";
import type { Claim } from "./claim.ts";

/**
 * The results so far, as a list of dicts. A loop may ask for them on every turn, only to count them or take the last,
 * so each is made when it is first looked at.
 */
export class Entries extends List {
  private readonly inRule = currentStrand().inRule;
  private readonly count: number;
  private readonly made = new Map<number, Value>();
  private all: Value[] | undefined;

  /** `claims` may grow later, but never otherwise changes. */
  constructor(private readonly claims: readonly Claim[]) {
    super([]);
    this.count = claims.length;
    Object.defineProperty(this, "items", Entries.items);
  }

  private static readonly items = {
    get(this: Entries): Value[] {
      this.all ??= Array.from({ length: this.count }, (_, at) => this.entry(at));
      return this.all;
    },
  };

  override len(): number {
    return this.all?.length ?? this.count;
  }

  override truthy(): boolean {
    return this.len() > 0;
  }

  override getItem(index: Value): Value {
    if (this.all || typeof index !== "number" || index < -this.count || index >= this.count)
      return super.getItem(index);
    return this.entry(index < 0 ? index + this.count : index);
  }

  private entry(at: number): Value {
    const entry = this.made.get(at) ?? toEntry(this.claims[at] as Claim, this.inRule);
    this.made.set(at, entry);
    return entry;
  }
}

/** A key and a detail hold model text, so they are there only for a rule. */
function toEntry({ site, key, passed, skipped, detail }: Claim, inRule: boolean): Struct {
  const entry = new Struct("Check");
  entry.set("name", site.name);
  if (inRule) entry.set("key", copy(key));
  entry.set("code", site.code);
  entry.set("passed", passed);
  entry.set("skipped", skipped);
  if (inRule) entry.set("detail", detail);
  return entry;
}
