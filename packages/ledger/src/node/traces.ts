import { accessSync, constants, existsSync, mkdirSync, renameSync } from "node:fs";
import { LedgerError } from "../error.ts";
import type { SealedRecord } from "../record/body.ts";
import { toFileText } from "../record/layout.ts";
import { isStoredName, recordName, sourceName, vaultName } from "../record/names.ts";
import type { Vaults } from "../record/vault.ts";
import type { Recorder, Stored } from "../recorder.ts";
import { nodeRandomHex } from "./cryptography.ts";
import { putFile, toStorageError } from "./folder/files.ts";
import { holdsLedger } from "./open.ts";

/** Writes plain traces: the same files as records, with no chain, signature or flush. */
export class TraceFolder implements Recorder {
  readonly signed = false;
  private readonly keptSources = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly vaults: Vaults,
  ) {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  }

  async ready(): Promise<void> {
    if (!holdsLedger(this.folder)) return;
    throw new LedgerError(
      "mixed_folder",
      `${this.folder} holds a signed ledger, so unsigned traces cannot go there`,
      "Set SHIO_SIGNING_KEY to the ledger's key, or name another folder with --traces.",
    );
  }

  async keepSource(sha256: string, text: string): Promise<void> {
    if (this.keptSources.has(sha256)) return;
    const name = sourceName(sha256);
    if (!isStoredName(name)) throw new LedgerError("bad_input", `${sha256} is not a SHA-256 hash`);
    if (!existsSync(`${this.folder}/${name}`)) this.put(name, text);
    this.keptSources.add(sha256);
  }

  async intend(): Promise<void> {}

  async record({ body, clear, hashed, vault }: SealedRecord): Promise<Stored> {
    await this.ready();
    const file = recordName(body);
    if (vault) this.put(vaultName(file), this.vaults.toText(body.id, vault, nodeRandomHex));
    this.put(file, toFileText({ body, clear, hashed, integrity: null }));
    return { file, position: null };
  }

  /** Through a temporary name, so that no reader meets half a file. */
  private put(name: string, text: string): void {
    const temporary = `${name}.${nodeRandomHex(4)}.part`;
    try {
      putFile(this.folder, temporary, text);
      renameSync(`${this.folder}/${temporary}`, `${this.folder}/${name}`);
    } catch (error) {
      putFile(this.folder, temporary, null);
      throw toStorageError(error, this.folder);
    }
  }
}
