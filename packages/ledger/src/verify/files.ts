import type { StoredFiles } from "../chain/kinds.ts";
import { toText } from "../crypto/bytes.ts";
import type { Cryptography } from "../crypto/cryptography.ts";
import { LedgerError } from "../error.ts";
import { canonicalJson } from "../json.ts";
import { checkReceipts, openBody, sealedPointers } from "../record/commitment.ts";
import { parseRecord } from "../record/file.ts";
import { hasHash } from "../record/layout.ts";
import { recordName, sourceName, vaultName } from "../record/names.ts";
import { Vaults } from "../record/vault.ts";
import type { StoreReader } from "../store/store.ts";
import type { Problem } from "./findings.ts";

export interface FileOptions {
  store: StoreReader;
  crypto: Cryptography;
  everySignature?: boolean;
  /** False leaves vaults unchecked, for an auditor who was given none, or no key to them. */
  vaults?: boolean;
  /** Needed only to open the commitments of encrypted vaults. */
  vaultKey?: Uint8Array;
}

/** What a decision's later entries say of the values stored for it. */
export interface Accounts {
  /** The commitment of each receipt entry, by the pointer of its vault item. */
  receipts: Map<string, string>;
  /** The pointers whose opening and HMAC were deleted. */
  deleted: Set<string>;
  erased: boolean;
}

type Expected = StoredFiles & Partial<Accounts>;

/** Compares stored files with what the chain says of them. */
export class FileCheck {
  private readonly vaults: Vaults;

  constructor(private readonly options: FileOptions) {
    this.vaults = new Vaults(options.crypto, options.vaultKey);
  }

  /** True for each decision whose files are plainly in order. Any other needs `check`. */
  async screen(decisions: StoredFiles[]): Promise<boolean[]> {
    const { store, everySignature } = this.options;
    if (everySignature || !store.hashes) return (await this.check(decisions)).map((problems) => problems.length === 0);
    const hashes = await store.hashes(this.namesOf(decisions));
    let next = 0;
    return decisions.map((stored) => {
      const record = hashes[next++];
      return (!this.checksVault(stored) || hashes[next++] === stored.vault) && record === stored.record;
    });
  }

  /** The problems of each decision's files. `rewritten` also confirms that the body is still the one first signed. */
  async check(decisions: Expected[], rewritten = false): Promise<Problem[][]> {
    const { store, everySignature } = this.options;
    const contents = await store.read(this.namesOf(decisions));
    let next = 0;
    return decisions.map((stored) => {
      const record = contents[next++] ?? null;
      const vault = this.checksVault(stored) ? (contents[next++] ?? null) : null;
      const problems = this.compare(stored, record, vault);
      if (problems.length > 0 || !record || !(everySignature || rewritten)) return problems;
      return this.open(stored, record, everySignature ? vault : null);
    });
  }

  async checkSources(hashes: string[]): Promise<Problem[]> {
    const contents = await this.options.store.read(hashes.map(sourceName));
    return hashes.flatMap((sha256, index): Problem[] => {
      const [file, bytes] = [sourceName(sha256), contents[index]];
      if (!bytes) return [{ word: "MISSING", file, message: "the kept source was deleted" }];
      return this.isSource(bytes, sha256) ? [] : [{ word: "TAMPERED", file, message: "the kept source was edited" }];
    });
  }

  private namesOf(decisions: StoredFiles[]): string[] {
    const names: string[] = [];
    for (const stored of decisions) {
      names.push(stored.file);
      if (this.checksVault(stored)) names.push(vaultName(stored.file));
    }
    return names;
  }

  private checksVault({ vault }: StoredFiles): boolean {
    return vault !== null && this.options.vaults !== false;
  }

  private compare(stored: StoredFiles, record: Uint8Array | null, vault: Uint8Array | null): Problem[] {
    const { crypto } = this.options;
    const { file } = stored;
    const problems: Problem[] = [];
    if (!record) problems.push({ word: "MISSING", file, message: "the record was deleted" });
    else if (!hasHash(crypto, record, stored.record)) {
      problems.push({ word: "TAMPERED", file, message: "the record was edited" });
    }
    if (!this.checksVault(stored)) return problems;
    if (!vault) {
      problems.push({ word: "MISSING", file: vaultName(file), message: "the vault was deleted with no erasure entry" });
    } else if (!hasHash(crypto, vault, stored.vault ?? "")) {
      problems.push({ word: "TAMPERED", file: vaultName(file), message: "the vault was edited" });
    }
    return problems;
  }

  private open(expected: Expected, record: Uint8Array, vault: Uint8Array | null): Problem[] {
    const { file, body: sha256, receipts } = expected;
    const { crypto, everySignature } = this.options;
    try {
      const { body, clear, hashed, integrity } = parseRecord(record);
      if (crypto.sha256(canonicalJson(body)) !== sha256 || integrity?.sha256 !== sha256 || recordName(body) !== file) {
        return [{ word: "TAMPERED", file, message: "its body is not the one that was signed" }];
      }
      const openings = vault ? { ...clear, ...this.vaults.parse(body.id, vault) } : clear;
      const opened = openBody(crypto, body, openings);
      checkReceipts(crypto, openings, receipts);
      if (!everySignature || expected.erased || (expected.vault !== null && !vault)) return [];
      const unopened = [...sealedPointers(opened), ...(receipts?.keys() ?? [])];
      const [lost] = unopened.filter((at) => !(at in openings || at in hashed || expected.deleted?.has(at)));
      if (lost === undefined) return [];
      return [
        { word: "MISSING", file, message: `nothing is stored for ${lost}, and no entry says that it was deleted` },
      ];
    } catch (error) {
      if (!(error instanceof LedgerError) || error.code === "no_key" || error.code === "wrong_key") throw error;
      return [{ word: "TAMPERED", file, message: error.message }];
    }
  }

  /** A copy may have had its line ends changed either way. */
  private isSource(bytes: Uint8Array, sha256: string): boolean {
    const { crypto } = this.options;
    if (crypto.sha256(bytes) === sha256) return true;
    const text = toText(bytes);
    return ["\n", "\r\n"].some((end) => crypto.sha256(text.replace(/\r?\n/g, end)) === sha256);
  }
}
