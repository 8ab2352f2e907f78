import {
  type Cryptography,
  type Openings,
  type RecordedDecision,
  type RecordFile,
  type Scanned,
  type StoreReader,
  scanDecisions,
  type Unfinished,
  Vaults,
  vaultName,
} from "@shio/ledger";
import type { PolicySet } from "../resolution/set.ts";
import { copiesOf, exposedIn } from "./exposure.ts";
import {
  exposureFaults,
  type Fault,
  type FindingKind,
  jurisdictionFaults,
  labelFaults,
  protectionFaults,
  retentionFaults,
  versionFaults,
} from "./findings.ts";
import { type Item, itemsOf } from "./items.ts";
import { expiriesOf, tighteningsOf } from "./plans.ts";

export interface AuditOptions {
  store: StoreReader;
  crypto: Cryptography;
  policies: PolicySet;
  /** In milliseconds. Retention is judged by the rules of this moment. */
  now: number;
  /** Audits only this jurisdiction's records. */
  jurisdiction?: string | undefined;
  /** Audits only the records that this accepts, such as those of one quarter. */
  covers?: ((body: RecordFile["body"]) => boolean) | undefined;
  /** Searches every body for its vault's values, and not only those of flagged records. */
  everyVault?: boolean | undefined;
  /** Without it, encrypted vaults are not inspected. */
  vaultKey?: Uint8Array | undefined;
  /** Findings are handed over as they are made, and not kept. They hold no personal data. */
  onFinding?(finding: AuditFinding): void;
  onProgress?(records: number): void;
  /** Sees every record before it is judged, for a caller that would otherwise read them all again. */
  onScanned?(some: readonly Scanned[]): void;
  onUnfinished?(run: Unfinished): void;
}

export type AuditFinding = Fault & { file: string; jurisdiction: string | null };

/** Every number counts records. */
export interface AuditReport {
  records: number;
  flagged: number;
  byKind: Partial<Record<FindingKind, number>>;
  byJurisdiction: { jurisdiction: string | null; records: number; flagged: number }[];
  /** Judged by their labels alone, since their values could not be searched for. */
  uninspected: { erased: number; locked: number };
  /** Past a retention period, but on legal hold. */
  held: number;
  /** Those that today's rules would tighten. */
  behind: number;
}

/** Checks every record against the rules of its date and jurisdiction, in flat memory. It checks no signature. */
export async function auditLedger(options: AuditOptions): Promise<AuditReport> {
  if (options.jurisdiction !== undefined) options.policies.checkJurisdiction(options.jurisdiction);
  const auditor = new Auditor(options);
  for await (const some of scanDecisions(options.store, options.crypto, options.onUnfinished)) {
    options.onScanned?.(some);
    await auditor.visit(some);
    options.onProgress?.(auditor.report.records);
  }
  return auditor.report;
}

class Auditor {
  readonly report: AuditReport = {
    records: 0,
    flagged: 0,
    byKind: {},
    byJurisdiction: [],
    uninspected: { erased: 0, locked: 0 },
    held: 0,
    behind: 0,
  };
  private readonly vaults: Vaults;

  constructor(private readonly options: AuditOptions) {
    this.vaults = new Vaults(options.crypto, options.vaultKey);
  }

  async visit(some: Scanned[]): Promise<void> {
    for (const scanned of some) {
      const { decision, record } = scanned;
      if (typeof record === "string") {
        this.count(decision, null, [{ kind: "unreadable", message: `the record is ${record}; run shio verify` }]);
      } else if (this.covers(record)) {
        const { faults, search } = this.judge(scanned, record);
        if (search) faults.push(...(await search()));
        this.count(decision, record.body.jurisdiction, faults);
      }
    }
  }

  private covers({ body }: RecordFile): boolean {
    const { jurisdiction = body.jurisdiction, covers } = this.options;
    return jurisdiction === body.jurisdiction && (covers?.(body) ?? true);
  }

  /** Sealing has already searched a record for copies, so that is done again only if it went by other rules. */
  private judge(scanned: Scanned, record: RecordFile): { faults: Fault[]; search?: () => Promise<Fault[]> } {
    const { policies, now, everyVault } = this.options;
    const { decision } = scanned;
    const { body } = record;
    const time = Date.parse(body.time);
    const [then, today] = [policies.resolve(time, body.jurisdiction), policies.resolve(now, body.jurisdiction)];
    const items = itemsOf(scanned, record);
    const [overdue, lapses] = [expiriesOf(items, today, time, now), tighteningsOf(items, then)];
    const isHeld = overdue.length > 0 && decision.holds.length > 0;
    if (isHeld) this.report.held++;
    if ((today === then ? lapses : tighteningsOf(items, today)).length > 0) this.report.behind++;
    if (decision.erased) this.report.uninspected.erased++;
    const faults = jurisdictionFaults(body, time, policies).concat(versionFaults(body, then, policies));
    if (decision.erased) faults.push(...labelFaults(body, then));
    if (lapses.length > 0) faults.push(...protectionFaults(lapses, then));
    if (overdue.length > 0 && !isHeld) faults.push(...retentionFaults(overdue));
    if (faults.length === 0 && !everyVault) return { faults };
    const search = async (): Promise<Fault[]> => {
      const openings = { ...record.clear, ...(await this.open(decision, items)) };
      return exposureFaults(exposedIn(body, copiesOf(items, openings, then)));
    };
    return { faults, search };
  }

  private async open({ id, stored }: RecordedDecision, items: Item[]): Promise<Openings> {
    if (!items.some(({ whole, kept }) => whole && kept === "vault")) return {};
    try {
      const [vault] = await this.options.store.read([vaultName(stored.file)]);
      return this.vaults.parse(id, vault ?? "");
    } catch {
      // An auditor may have been given no vaults, no key to them or no right to read them.
      this.report.uninspected.locked++;
      return {};
    }
  }

  private count({ stored: { file } }: RecordedDecision, jurisdiction: string | null, faults: Fault[]): void {
    const { report } = this;
    const share = report.byJurisdiction.find((other) => other.jurisdiction === jurisdiction);
    const flagged = Number(faults.length > 0);
    if (!share) report.byJurisdiction.push({ jurisdiction, records: 1, flagged });
    for (const tally of share ? [report, share] : [report]) {
      tally.records++;
      tally.flagged += flagged;
    }
    if (!flagged) return;
    for (const kind of new Set(faults.map((fault) => fault.kind))) report.byKind[kind] = (report.byKind[kind] ?? 0) + 1;
    for (const fault of faults) this.options.onFinding?.({ file, jurisdiction, ...fault });
  }
}
