import type { Tail } from "@shio/ledger";
import type { Query } from "./database.ts";
import { selectEntries, selectPresent } from "./rows.ts";

/** What a writer sees while it holds its ledger's lock. Nothing can change, so each answer is asked for once. */
export class LockedTail implements Tail {
  private readonly entries = new Map<string, string[]>();
  private readonly present = new Map<string, boolean>();

  constructor(
    private readonly query: Query,
    private readonly ledger: string,
    readonly last: string | null,
  ) {}

  async expect(decisions: string[], names: string[]): Promise<void> {
    const { query, ledger, entries, present } = this;
    for (const [id, lines] of await selectEntries(query, ledger, decisions)) entries.set(id, lines);
    for (const [name, isThere] of await selectPresent(query, ledger, names)) present.set(name, isThere);
  }

  async entriesOf(decision: string): Promise<string[]> {
    if (!this.entries.has(decision)) await this.expect([decision], []);
    return this.entries.get(decision) ?? [];
  }

  async has(name: string): Promise<boolean> {
    if (!this.present.has(name)) await this.expect([], [name]);
    return this.present.get(name) ?? false;
  }
}
