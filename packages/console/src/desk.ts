import { findDecision, type Key, LedgerError, type Reader, readRecord, showPlace, verifyLedger } from "@shio/ledger";
import { nodeCryptography as crypto, loadVaultKey, withReader } from "@shio/ledger/node";
import { type Decisions, type DecisionsOptions, openDecisions } from "@shio/loader/node";
import { addDays, DEFAULTS, dateOf, Figures, survey, toResult } from "@shio/monitor";
import { approversIn } from "@shio/policy/node";
import { Catalogue } from "./catalogue.ts";
import { toRow, toStory } from "./story.ts";
import type { Listing, Overview, Row, Story } from "./views.ts";

export interface DeskOptions extends DecisionsOptions {
  /** The keys that verification trusts. */
  keys: Key[];
  /** Whoever started the console. Every sign-off is theirs. */
  actor: string;
  /** Their own key, if they sign with one. */
  key?: string | undefined;
}

const PAGE = 50;
const MOST_LISTED = 500;

/** What the console can see and do in one ledger. */
export class Desk {
  private readonly decisions: Decisions;
  private readonly catalogue: Catalogue;
  private surveying: Promise<Overview> | undefined;

  constructor(
    private readonly folder: string,
    private readonly options: DeskOptions,
  ) {
    this.decisions = openDecisions(folder, options);
    this.catalogue = new Catalogue(folder);
  }

  /** Verifies afresh each time, but once for all who ask meanwhile. */
  overview(): Promise<Overview> {
    this.surveying ??= withReader(this.folder, (store) => this.survey(store)).finally(() => {
      this.surveying = undefined;
    });
    return this.surveying;
  }

  async list(query: string, before: number | null): Promise<Listing> {
    const { ids, next } = await this.catalogue.search(query, before, PAGE);
    return { rows: await this.rowsOf(ids), next };
  }

  async queue(): Promise<Listing> {
    const pending = (await this.decisions.waiting()).filter(({ waitsFor }) => waitsFor.length > 0);
    return { rows: await this.rowsOf(pending.slice(0, MOST_LISTED).map(({ id }) => id)), next: null };
  }

  async story(id: string, opensVault: boolean): Promise<Story> {
    const opened = opensVault ? (await this.decisions.inspect(id)).record : undefined;
    return withReader(this.folder, async (store) => {
      const decision = await findDecision(store, id);
      return toStory(decision, opened ?? (await readRecord({ store, crypto }, decision)).body, opensVault);
    });
  }

  async sign(id: string, role: string, meaning: string, reject: boolean): Promise<void> {
    await this.decisions.signoff(id, { by: this.options.actor, key: this.options.key, role, meaning, reject });
  }

  close(): Promise<void> {
    return this.decisions.close();
  }

  /** A record that cannot be read is listed as what it is. */
  private rowsOf(ids: readonly string[]): Promise<Row[]> {
    const rowOf = async (store: Reader, id: string): Promise<Row> => {
      const decision = await findDecision(store, id);
      return toRow(decision, (await readRecord({ store, crypto }, decision)).body);
    };
    const unreadable = (id: string): Row => ({ id, agent: "", time: "", outcome: "", state: "UNREADABLE" });
    return withReader(this.folder, (store) =>
      Promise.all(ids.map((id) => rowOf(store, id).catch(() => unreadable(id)))),
    );
  }

  private async survey(store: Reader): Promise<Overview> {
    const { folder, options } = this;
    const { verdict, head, decisions, problems } = await verifyLedger({
      store,
      crypto,
      keys: options.keys,
      vet: approversIn(options.policies),
      vaultKey: loadVaultKey(options.vaultKey ?? process.env.SHIO_VAULT_KEY),
    });
    const now = Date.now();
    const figures = new Figures({
      from: addDays(dateOf(now), -90),
      to: dateOf(now),
      baselineWeeks: DEFAULTS.baselineWeeks,
    });
    const monitoring = await survey(figures, store, crypto).then(
      () => toResult(figures, { ...DEFAULTS, now }),
      (error: unknown) => (error instanceof LedgerError ? null : Promise.reject(error)),
    );
    const listed = problems
      .slice(0, MOST_LISTED)
      .map(({ word, file, entry, message }) => `${word} ${file ?? `entry ${entry}`}: ${message}`);
    return { folder: showPlace(folder), actor: options.actor, verdict, head, decisions, problems: listed, monitoring };
  }
}
