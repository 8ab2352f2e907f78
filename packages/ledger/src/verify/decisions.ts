import { type DecisionEntry, isDecisionEntry, toEntry } from "../chain/entry.ts";
import { advance, type Decision, deletedBy, newDecision, type StoredFiles } from "../chain/kinds.ts";
import { remarks } from "../chain/remarks.ts";
import { toText } from "../crypto/bytes.ts";
import { isObject, toObject } from "../json.ts";
import { RECEIPTS } from "../record/commitment.ts";
import { isVaultName, RECORD_NAME, VAULTS } from "../record/names.ts";
import { Column } from "./column.ts";
import { type Accounts, FileCheck } from "./files.ts";
import type { Findings, Problem } from "./findings.ts";
import type { ChainLine } from "./links.ts";
import { checkSignoffs, type SignoffOptions } from "./signoffs.ts";
import { DecisionTable } from "./table.ts";

interface History {
  decision: Decision;
  /** What its files were before they were last rewritten. */
  earlier: StoredFiles | null;
  accounts: Accounts;
}

/**
 * Checks each decision's entries and files, in flat memory.
 *
 * Most decisions have one entry and files that match it, and are done with as the chain streams by. Any other is only
 * marked. At the end its entries are read again, and all that is wrong with it is reported.
 */
export class DecisionCheck {
  recorded = 0;
  erased = 0;
  private readonly table = new DecisionTable();
  private readonly marked = new Column(Uint8Array);
  private readonly hasVault = new Column(Uint8Array);
  /** By row: decisions that have stated an intent and are not yet recorded. */
  private readonly underWay = new Map<number, Decision>();
  private readonly sources = new Set<string>();
  private readonly files: FileCheck;
  private readonly screenings: Promise<void>[] = [];
  /** How far the chain may be read ahead of its files, so that a store can hash them meanwhile. */
  private readonly chunksAhead: number;

  constructor(
    private readonly options: SignoffOptions,
    private readonly findings: Findings,
  ) {
    this.files = new FileCheck(options);
    this.chunksAhead = options.store.hashes && !options.everySignature ? 8 : 0;
  }

  async visit(lines: ChainLine[]): Promise<void> {
    const rows: number[] = [];
    const files: StoredFiles[] = [];
    for (const { index, entry } of lines) {
      if (typeof entry === "string" || !isDecisionEntry(entry)) continue;
      if (entry.kind === "decision") for (const source of entry.sources ?? []) this.sources.add(source);
      const known = this.table.rows;
      const row = this.table.addEntry(entry.decision, index);
      const stored = this.follow(row, row > known ? newDecision(entry.decision) : this.underWay.get(row), entry);
      if (!stored) continue;
      rows.push(row);
      files.push(stored);
    }
    const screening = this.screen(rows, files);
    // Its failure is met when its turn comes.
    screening.catch(() => undefined);
    if (this.screenings.push(screening) > this.chunksAhead) await this.screenings.shift();
  }

  /** Gives the problems of files. Those of entries go straight into the findings. */
  async finish(): Promise<Problem[]> {
    await Promise.all(this.screenings);
    const problems = await this.files.checkSources([...this.sources]);
    for (let row = 1; row <= this.table.rows; row++) {
      if (this.marked.get(row) || this.underWay.has(row)) problems.push(...(await this.revisit(row)));
    }
    for await (const names of this.options.store.names()) {
      for (const name of names) {
        if (!this.isExpected(name) && (await this.looksLikeOurs(name))) problems.push(stray(name));
      }
    }
    return problems;
  }

  private async screen(rows: number[], files: StoredFiles[]): Promise<void> {
    (await this.files.screen(files)).forEach((inOrder, at) => {
      if (!inOrder) this.marked.set(rows[at] ?? 0, 1);
    });
  }

  /** Gives the files to check, if this entry records the decision. */
  private follow(row: number, before: Decision | undefined, entry: DecisionEntry): StoredFiles | null {
    const after = before && advance(before, entry);
    this.underWay.delete(row);
    if (typeof after !== "object") {
      this.marked.set(row, 1);
      return null;
    }
    if (after.stored) {
      this.expect(row, after.stored);
      if (remarks(after).length > 0) this.marked.set(row, 1);
    } else this.underWay.set(row, after);
    if (entry.kind === "decision") this.recorded++;
    return after.stored;
  }

  private async revisit(row: number): Promise<Problem[]> {
    const indexes = this.table.entriesOf(row);
    const { decision, earlier, accounts } = await this.addUp(indexes);
    const { stored } = decision;
    const place = stored ? { file: stored.file } : { entry: indexes[0] };
    for (const remark of remarks(decision)) this.findings.notes.push({ ...remark, ...place });
    if (!stored) return [];
    if (decision.erased) this.erased++;
    for (const state of earlier && this.options.store.interrupted ? this.halfRewritten(earlier, stored) : []) {
      if ((await this.files.check([{ ...state, ...accounts }], true)).flat().length > 0) continue;
      this.expect(row, state);
      const message = "its erasure or migration was cut off, so data is still there; the next writer finishes it";
      return [{ word: "INTERRUPTED", file: stored.file, message }];
    }
    this.expect(row, stored);
    const problems = (await this.files.check([{ ...stored, ...accounts }], true)).flat();
    if (problems.length === 0 && decision.signoffs.length > 0)
      await checkSignoffs(this.options, { ...decision, stored }, this.findings);
    return problems;
  }

  /** What a rewrite can leave if it is cut off. It changes the record first, then the vault. */
  private halfRewritten(before: StoredFiles, after: StoredFiles): StoredFiles[] {
    const changesVault = this.options.vaults !== false && before.vault !== after.vault;
    const states = [{ ...after, vault: before.vault }, before];
    return states.filter(({ record }) => changesVault || record !== after.record);
  }

  private async addUp(indexes: number[]): Promise<History> {
    let decision = newDecision("");
    let earlier: StoredFiles | null = null;
    const receipts = new Map<string, string>();
    const deleted = new Set<string>();
    for (const index of indexes) {
      const entry = toEntry(await this.options.store.entryAt(index));
      if (typeof entry === "string" || !isDecisionEntry(entry)) {
        this.findings.problems.push({ word: "CHAIN BROKEN", entry: index, message: "it changed while it was read" });
        continue;
      }
      const before = { ...decision, id: entry.decision };
      const after = advance(before, entry);
      if (typeof after === "string") {
        const message = `this ${entry.kind} entry cannot stand: decision ${before.id} ${after}`;
        this.findings.problems.push({ word: "NOT ALLOWED", entry: index, message });
      }
      decision = typeof after === "string" ? { ...before, last: entry.position } : after;
      if (decision.stored !== before.stored) earlier = before.stored;
      if (entry.kind === "receipt" && entry.receipt) receipts.set(RECEIPTS + entry.claim, entry.receipt);
      if (typeof after !== "string") for (const pointer of deletedBy(entry)) deleted.add(pointer);
    }
    return { decision, earlier, accounts: { receipts, deleted, erased: decision.erased } };
  }

  private expect(row: number, { file, vault }: StoredFiles): void {
    this.table.setFile(row, file);
    this.hasVault.set(row, vault === null ? 0 : 1);
  }

  private isExpected(name: string): boolean {
    if (!isVaultName(name)) return RECORD_NAME.test(name) && this.table.rowOfFile(name) > 0;
    const record = name.slice(VAULTS.length + 1);
    if (this.options.vaults === false) return true;
    return RECORD_NAME.test(record) && this.hasVault.get(this.table.rowOfFile(record)) === 1;
  }

  /** A record or vault, by its name or by its content. Other files, such as `.DS_Store`, are nobody's concern. */
  private async looksLikeOurs(name: string): Promise<boolean> {
    const base = name.slice(name.indexOf("/") + 1);
    if (RECORD_NAME.test(base)) return true;
    if (base.startsWith(".") || !(isVaultName(name) || /\.json(?!l)/i.test(base))) return false;
    const [bytes] = await this.options.store.read([name]);
    const content = bytes && toObject(toText(bytes));
    return Boolean(
      content && (isObject(content.body) ? "clear" in content : "decision" in content && "format" in content),
    );
  }
}

function stray(file: string): Problem {
  const message = isVaultName(file)
    ? "the ledger has no such vault: it was added, or brought back after erasure"
    : "no signed entry names this record";
  return { word: "NOT IN THE LEDGER", file, message };
}
