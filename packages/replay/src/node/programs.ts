import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { CompiledProgram } from "@shio/compiler";
import { type Body, isUrl, type StoreReader } from "@shio/ledger";
import { holdsLedger, nodeCryptography, type ReadRecord } from "@shio/ledger/node";
import { compileSources, toImage } from "@shio/loader";
import { findProgram, gateSources, isFile, keptSources, sourcesAt } from "@shio/loader/node";
import type { ProgramImage } from "@shio/runtime";
import type { Programs } from "../records/replayer.ts";

type Stamp = Body["program"];
type Wanted = Awaited<ReturnType<Programs["wanted"]>>;

export interface ProgramChoice {
  /** The program's file or folder, if it is no longer where the records say. */
  program?: string | undefined;
  /** Use the source that the ledger kept. */
  recorded?: boolean | undefined;
}

/** The programs of the records in one folder or database. Host code is hashed, and never loaded. */
export class FolderPrograms implements Programs {
  private readonly kept = new Map<string, Promise<ProgramImage>>();
  private readonly current = new Map<string, Wanted>();
  private readonly folder: string;
  /** Undefined for plain traces, which keep no sources. */
  private readonly ledger: StoreReader | undefined;

  constructor(
    { place, reader }: Pick<ReadRecord, "place" | "reader">,
    private readonly choice: ProgramChoice,
  ) {
    this.folder = place;
    this.ledger = isUrl(place) || holdsLedger(place) ? reader : undefined;
  }

  async recorded(stamp: Stamp): Promise<ProgramImage | undefined> {
    if (this.ledger) return this.fromLedger(this.ledger, stamp);
    const { image, changed } = this.fromDisk(stamp);
    return changed.length === 0 ? image : undefined;
  }

  async wanted(stamp: Stamp): Promise<Wanted> {
    if (!this.choice.recorded) return this.fromDisk(stamp);
    if (!this.ledger) throw new Error(`${this.folder} holds plain traces, and only a signed ledger keeps sources`);
    return { image: await this.fromLedger(this.ledger, stamp), changed: [] };
  }

  private fromLedger(store: StoreReader, stamp: Stamp): Promise<ProgramImage> {
    const name = nameOf(stamp);
    const image = this.kept.get(name) ?? this.compileKept(store, stamp);
    this.kept.set(name, image);
    return image;
  }

  private async compileKept(store: StoreReader, stamp: Stamp): Promise<ProgramImage> {
    return withoutHosts(compileSources(await keptSources({ store, crypto: nodeCryptography }, stamp)));
  }

  private fromDisk(stamp: Stamp): Wanted {
    const name = nameOf(stamp);
    const wanted = this.current.get(name) ?? this.compileCurrent(stamp);
    this.current.set(name, wanted);
    return wanted;
  }

  private compileCurrent(stamp: Stamp): Wanted {
    const { program } = this.choice;
    const isGate = stamp.file === gateSources().entry && program === undefined;
    const home = isGate ? "." : findProgram(stamp, this.folder, program);
    if (home === undefined) {
      throw Object.assign(new Error(`cannot find ${stamp.file}`), {
        hint: "Name it with --program, or use the kept source with --recorded.",
      });
    }
    const compiled = compileSources(
      isGate ? gateSources() : sourcesAt(program !== undefined && isFile(program) ? program : join(home, stamp.file)),
    );
    const texts = new Map(compiled.modules.map(({ file }) => [file.path, file.text])).set(
      stamp.file,
      compiled.checked.entry.file.text,
    );
    const contentOf = (file: string): string | Buffer =>
      texts.get(file) ?? (existsSync(join(home, file)) ? readFileSync(join(home, file)) : "");
    const changed = [stamp, ...stamp.imports].filter(
      ({ file, sha256 }) => nodeCryptography.sha256(contentOf(file)) !== sha256,
    );
    return { image: withoutHosts(compiled), changed: changed.map(({ file }) => file) };
  }
}

function withoutHosts(program: CompiledProgram): ProgramImage {
  const refuse = (): Promise<object> => Promise.reject(new Error("a replay loads no host code"));
  return toImage(program, { hostFiles: [], hostModules: program.hostModules.map((specifier) => [specifier, refuse]) });
}

function nameOf({ folder, file, sha256, imports }: Stamp): string {
  return `${folder}/${file} ${sha256} ${imports.map((entry) => entry.sha256)}`;
}
