import {
  type Attempt,
  type Body,
  claimRefusal,
  findDecision,
  findOpenDecisions,
  isUrl,
  type Json,
  type Ledger,
  LedgerError,
  openRoles,
  type RecordedDecision,
  readOpened,
  type SettlementState,
  type Settler,
  type Signoff,
  type SignoffState,
  settleDecision,
  signDecision,
  signoffState,
  Vaults,
} from "@shio/ledger";
import {
  holdsLedger,
  loadSigner,
  loadVaultKey,
  nodeCryptography,
  openExisting,
  readingLedger,
} from "@shio/ledger/node";
import { approversIn } from "@shio/policy/node";
import { startSettler } from "@shio/runtime";
import { findProgram, keptImage, keptTexts } from "./kept.ts";
import { keysOf, type LoadOptions, settingsFrom, toPlatform } from "./options.ts";

export interface DecisionsOptions extends LoadOptions {
  /** The program, or its folder, when its host code is no longer where the record says. */
  program?: string | undefined;
  /** A folder of `.policy` files, which may list who can approve. By default `SHIO_POLICIES`. */
  policies?: string | undefined;
}

/** Where a decision stands. */
export interface Standing {
  id: string;
  file: string;
  signoff: SignoffState;
  waitsFor: string[];
  signoffs: Signoff[];
  settlements: SettlementState[];
  erased: boolean;
}

export interface SignoffOptions {
  by: string;
  role: string;
  meaning: string;
  reject?: boolean | undefined;
  /** The person's own key, in any form that `SHIO_SIGNING_KEY` takes. */
  key?: string | undefined;
}

/** What `settle` did about one decision. */
export interface Settled extends Standing {
  attempts: Attempt[];
  /** Why its actions could not be taken. */
  refused: string | null;
}

/** Sign-off and settlement for a records folder or URL. A decision is named by its id, or a unique start of it. */
export function openDecisions(folder: string, options: DecisionsOptions = {}): Decisions {
  if (!isUrl(folder) && !holdsLedger(folder)) {
    throw new LedgerError(
      "no_ledger",
      `${folder} holds no signed ledger`,
      "Sign-offs need the records of a run with SHIO_SIGNING_KEY set.",
    );
  }
  return new Decisions(folder, options);
}

export class Decisions {
  private opened: Promise<Ledger> | undefined;
  /** By the hashes of a program's sources, and its arguments. */
  private readonly settlers = new Map<string, Promise<Settler>>();

  constructor(
    private readonly folder: string,
    private readonly options: DecisionsOptions,
  ) {}

  /** Those that wait for a sign-off, an action or a resolution, oldest first. It needs no key. */
  async waiting(): Promise<Standing[]> {
    const open = await readingLedger(this.folder, (store) =>
      findOpenDecisions({ store, crypto: nodeCryptography, keys: [] }),
    );
    return open.map(toStanding);
  }

  /** A decision with its record opened, as an approver should see it. */
  async inspect(id: string): Promise<Standing & { record: Body }> {
    const vaults = new Vaults(nodeCryptography, loadVaultKey(keysOf(this.options).vaultKey));
    return readingLedger(this.folder, async (store) => {
      const decision = await findDecision(store, id);
      const { body } = await readOpened({ store, crypto: nodeCryptography, vaults }, decision);
      return { ...toStanding(decision), record: body };
    });
  }

  async signoff(id: string, { by, role, meaning, reject, key }: SignoffOptions): Promise<Standing> {
    const ledger = await this.ledger();
    const signer = key === undefined ? undefined : await loadSigner(key);
    const input = { by, role, meaning, approves: !reject, signer, vet: approversIn(this.options.policies) };
    return toStanding(await signDecision(ledger, await ledger.decision(id), input));
  }

  /** Takes the actions of these decisions or, with none named, of all that are final. It first checks the whole chain. */
  async settle(ids?: readonly string[]): Promise<Settled[]> {
    const ledger = await this.ledger();
    const named = ids && new Set((await Promise.all(ids.map((id) => ledger.decision(id)))).map(({ id }) => id));
    const found = await findOpenDecisions({ ...ledger, keys: [ledger.signer.key], also: named });
    const due = found.filter((decision) => (named ? named.has(decision.id) : !claimRefusal(decision)));
    if (named && due.length < named.size)
      throw new LedgerError("damaged", "a record has no signed entry", "Run shio verify.");
    const results: Settled[] = [];
    for (const decision of due) results.push(await this.settleOne(ledger, decision));
    return results;
  }

  /** Enters what a person found out about an UNKNOWN settlement. If it did not happen, the next `settle` takes it. */
  async resolve(
    id: string,
    finding: { by: string; reason: string; happened: boolean; item?: number | undefined },
  ): Promise<Standing> {
    const ledger = await this.ledger();
    const decision = await ledger.decision(id);
    const unknown = decision.settlements.flatMap((state, index) => (state === "unknown" ? index : []));
    if (finding.item === undefined && unknown.length > 1) {
      throw new LedgerError(
        "ambiguous",
        `${decision.stored.file} has several UNKNOWN items: ${unknown.join(", ")}`,
        "Name one with --item.",
      );
    }
    const { by, reason, happened, item = unknown[0] ?? 0 } = finding;
    return toStanding(await ledger.amend(decision, { kind: "resolution", item, by, reason, happened }));
  }

  async close(): Promise<void> {
    await (await this.opened?.catch(() => undefined))?.close();
  }

  private async settleOne(ledger: Ledger, decision: RecordedDecision): Promise<Settled> {
    const by = settingsFrom(this.options)().actor ?? "";
    const prepare: Settler["prepare"] = async (body) => (await this.settlerOf(ledger, body)).prepare(body);
    const result = await ledger
      .retrying(decision, (current) =>
        settleDecision(ledger, current, { by, vet: approversIn(this.options.policies), prepare }),
      )
      .then(
        (attempts) => ({ attempts, refused: null }),
        (error: unknown) => ({ attempts: [], refused: error instanceof Error ? error.message : String(error) }),
      );
    return { ...toStanding(await ledger.decision(decision.id)), ...result };
  }

  private settlerOf(ledger: Ledger, { program, journal }: Body): Promise<Settler> {
    const recorded: Json = journal.find(({ agent, kind }) => agent === "" && kind === "argv")?.result ?? null;
    const argv = Array.isArray(recorded) ? recorded.map(String) : [];
    const name = JSON.stringify([program, argv]);
    const settler = this.settlers.get(name) ?? this.load(ledger, program, argv);
    this.settlers.set(name, settler);
    settler.catch(() => this.settlers.delete(name));
    return settler;
  }

  private async load(ledger: Ledger, stamp: Body["program"], argv: string[]): Promise<Settler> {
    const found = findProgram(stamp, this.folder, this.options.program);
    if (found === undefined && stamp.imports.some(({ kind }) => kind === "host")) {
      throw new Error(`cannot find ${stamp.file}, beside which its host code lies; name it with --program`);
    }
    const folder = found ?? process.cwd();
    const options = { ...this.options, argv, store: this.folder };
    const image = await keptImage(await keptTexts(ledger, stamp), stamp, folder);
    return startSettler(image, toPlatform(folder, options), settingsFrom(options)());
  }

  private ledger(): Promise<Ledger> {
    const { signingKey, vaultKey } = keysOf(this.options);
    if (!signingKey)
      throw new LedgerError(
        "no_key",
        "this needs the ledger's signing key",
        "Set SHIO_SIGNING_KEY to the path of its .key file.",
      );
    this.opened ??= loadSigner(signingKey)
      .then((signer) => openExisting(this.folder, signer, { vaultKey }))
      .catch((error) => {
        // A database that is away now may be back for the next call.
        this.opened = undefined;
        throw error;
      });
    return this.opened;
  }
}

function toStanding(decision: RecordedDecision): Standing {
  const { id, stored, signoffs, settlements, erased } = decision;
  const signoff = signoffState(decision);
  const waitsFor = signoff === "pending" && !erased ? openRoles(decision) : [];
  return { id, file: stored.file, signoff, waitsFor, signoffs, settlements, erased };
}
