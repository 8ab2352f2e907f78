import { type Body, type Decision, openRoles, outcomeName, remarks, type Scanned, type Unfinished } from "@shio/ledger";
import { addDays, weekOf } from "./calendar.ts";
import { Counts, entryOf } from "./maps.ts";
import { BASELINE, Quality } from "./quality.ts";

/** Both dates are included. */
export interface Period {
  from: string;
  to: string;
  /** How many weeks before it count as "before". */
  baselineWeeks: number;
  jurisdiction?: string | undefined;
}

/** A record's sealed body and, unless it is a plain trace, where its decision stands. */
export interface Seen {
  file: string;
  body: Body;
  decision: Decision | null;
}

export interface Waiting {
  file: string;
  /** When it was decided. */
  since: string;
  state: "PENDING" | "UNSETTLED" | "UNKNOWN";
  roles: string[];
}

/** What a period's records add up to. It reads only what is in clear, and grows with checks and weeks, not with records. */
export class Figures {
  decisions = 0;
  calls = 0;
  readonly causes = new Counts();
  readonly outcomes = new Counts();
  readonly reasons = new Counts();
  readonly jurisdictions = new Counts();
  readonly approvals = new Counts();
  readonly rejections = new Counts();
  readonly decisionsByWeek = new Counts();
  readonly programs = new Map<string, { stamp: Body["program"]; decisions: number }>();
  readonly quality = new Quality();
  /** Whatever their date, up to the period's end. */
  readonly waiting: Waiting[] = [];
  /** Of the whole ledger: these have no date or jurisdiction to go by. */
  unreadable = 0;
  readonly unfinished: Unfinished[] = [];
  /** Every jurisdiction that a record names, in the period or not. */
  readonly places = new Set<string | null>();
  private readonly baselineFrom: string;
  private readonly weeks = new Map<string, string>();

  constructor(readonly period: Period) {
    this.baselineFrom = addDays(period.from, -7 * period.baselineWeeks);
  }

  covers({ time, jurisdiction }: Body): boolean {
    const date = time.slice(0, 10);
    return date >= this.period.from && date <= this.period.to && this.coversPlace(jurisdiction);
  }

  addScanned(some: readonly Scanned[]): void {
    for (const { decision, record } of some) {
      if (typeof record === "string") this.unreadable++;
      else this.add({ file: decision.stored.file, body: record.body, decision });
    }
  }

  add({ file, body, decision }: Seen): void {
    this.places.add(body.jurisdiction);
    const date = body.time.slice(0, 10);
    if (date > this.period.to || !this.coversPlace(body.jurisdiction)) return;
    if (decision) this.addWaiting(file, body, decision);
    if (date < this.baselineFrom) return;
    const week = date < this.period.from ? BASELINE : this.weekOf(date);
    this.quality.add(body, week);
    if (week !== BASELINE) this.addDecision(body, decision, week);
  }

  private coversPlace(jurisdiction: string | null): boolean {
    return this.period.jurisdiction === undefined || this.period.jurisdiction === jurisdiction;
  }

  private addDecision(body: Body, decision: Decision | null, week: string): void {
    const { program, error, outcome, reasons, jurisdiction, agent, reads } = body;
    this.decisions++;
    this.decisionsByWeek.add(week);
    this.calls += reads.length;
    for (const { cause } of reads) if (cause !== null) this.causes.add(cause);
    this.outcomes.add(`${agent}: ${error ? body.status : outcomeName(outcome)}`);
    if (jurisdiction !== null) this.jurisdictions.add(jurisdiction);
    for (const { code } of reasons) this.reasons.add(code);
    for (const { role, approves } of decision?.signoffs ?? []) (approves ? this.approvals : this.rejections).add(role);
    const version = program.imports.reduce((name, { sha256 }) => name + sha256, program.sha256);
    entryOf(this.programs, version, () => ({ stamp: program, decisions: 0 })).decisions++;
  }

  private addWaiting(file: string, { time }: Body, decision: Decision): void {
    if (decision.roles.length + decision.settlements.length === 0) return;
    for (const { word } of remarks(decision)) {
      if (word !== "PENDING" && word !== "UNSETTLED" && word !== "UNKNOWN") continue;
      this.waiting.push({ file, since: time, state: word, roles: word === "PENDING" ? openRoles(decision) : [] });
    }
  }

  private weekOf(date: string): string {
    return entryOf(this.weeks, date, () => weekOf(date));
  }
}
