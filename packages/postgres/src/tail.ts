import { RECORD_NAME, type Tail } from "@shio/ledger";
import type { Query } from "./database.ts";
import { selectEntries, selectPresent } from "./rows.ts";

/** What a writer sees. Nothing changes while the chain ends at `last`, so each answer is asked for once. */
export class LedgerTail implements Tail {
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

/** Spares a round trip. A record's name is all but sure to be free, so it is taken to be, and the insert makes sure. */
export class HopefulTail extends LedgerTail {
  readonly absent: string[] = [];

  override expect(decisions: string[], names: string[]): Promise<void> {
    return super.expect(
      decisions,
      names.filter((name) => !RECORD_NAME.test(name)),
    );
  }

  override async has(name: string): Promise<boolean> {
    if (!RECORD_NAME.test(name)) return super.has(name);
    this.absent.push(name);
    return false;
  }
}
