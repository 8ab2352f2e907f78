// What `shio verify` and `shio evidence --check` do, on files that a person has picked.

import { checkPack, MANIFEST } from "@shio/evidence";
import {
  portableCryptography as crypto,
  type Finding,
  isProof,
  type Key,
  LedgerError,
  MemoryStore,
  parseKey,
  spell,
  type Verdict,
  verifyLedger,
  verifyProof,
} from "@shio/ledger";

export interface Job {
  /** By path within the folder. */
  files: Map<string, File>;
  /** False if the browser may have left out files with odd names. No record has such a name. */
  isWhole: boolean;
  /** PEM, or empty. A key that lies among the files is never trusted. */
  key: string;
  /** A head, the text of a checkpoint, or empty. */
  anchor: string;
  vaults: boolean;
}

export interface Answer {
  verdict: Verdict | "CANNOT VERIFY";
  facts: string[];
  problems: Finding<string>[];
  notes: Finding<string>[];
}

const LEDGER = "ledger.jsonl";
const LITTER = /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini)$/;
const LARGEST_PROOF = 2 ** 27;

export async function verify(job: Job, onProgress: (entries: number) => void): Promise<Answer> {
  try {
    const keys = job.key.trim() ? [parseKey(crypto, job.key.trim())] : [];
    const files = new Map([...job.files].filter(([name]) => !LITTER.test(name)));
    if (files.has(LEDGER) && !isPack(files)) return await ofLedger(job, keys, onProgress);
    if (job.anchor.trim() && (isPack(files) || files.size === 1))
      return cannot("An anchor is only for a records folder. Clear it.");
    if (isPack(files) && !job.isWhole)
      return cannot("This browser may hide files of a dropped pack. Use Choose a folder.");
    if (isPack(files)) return await ofPack(files, keys);
    const [only] = files.values();
    const text = files.size === 1 && only && only.size < LARGEST_PROOF ? await only.text() : "";
    if (isProof(text)) return ofProof(text, keys);
    return cannot(`This is no proof, and holds neither ${LEDGER} nor ${MANIFEST}. Give the whole folder, unzipped.`);
  } catch (error) {
    const hint = error instanceof LedgerError ? error.hint : undefined;
    return cannot(`${error instanceof Error ? error.message : error}${hint ? `. ${hint}` : ""}`);
  }
}

/** A pack with a good ledger slipped into it must not pass as that ledger. */
function isPack(files: Job["files"]): boolean {
  return [MANIFEST, "evidence.md", "evidence.html"].some((name) => files.has(name));
}

async function ofLedger(
  { files, anchor, vaults }: Job,
  keys: Key[],
  onProgress: (entries: number) => void,
): Promise<Answer> {
  const store = new PickedFolder(files, (await files.get(LEDGER)?.text()) ?? "");
  const anchors = anchor.trim() ? { [anchor.trim().includes("\n") ? "checkpoint" : "head"]: anchor.trim() } : {};
  const report = await verifyLedger({ store, crypto, keys, vaults, onProgress, ...anchors });
  const facts = [
    `Ledger ${report.ledger ?? "unknown"}. Decisions: ${report.decisions}. Entries: ${report.entries}.`,
    `Key ${report.keys.join(", then ") || "unknown"}. Head ${report.head ?? "unknown"}`,
  ];
  const notes: Finding<string>[] = [...report.notes];
  const [first] = await bytesOf(files.get(".ledger/write-ahead")?.slice(0, 1) ?? new Blob());
  if (first)
    notes.push({
      word: "NOT CHECKED",
      message: "a writer was at work or was cut off; shio verify reads its write-ahead file",
    });
  return { verdict: report.verdict, facts, problems: report.problems, notes };
}

async function ofPack(files: Job["files"], keys: Key[]): Promise<Answer> {
  if (keys.length === 0) return cannot("Anyone could have made an evidence pack, so checking one needs a public key.");
  const contents = new Map(
    await Promise.all(Array.from(files, async ([name, file]) => [name, await bytesOf(file)] as const)),
  );
  const manifest = await files.get(MANIFEST)?.text();
  const problems =
    manifest === undefined
      ? [{ word: "MISSING", file: MANIFEST, message: "it was deleted" }]
      : checkPack(contents, manifest, keys, crypto);
  const facts = [
    "An evidence pack. This checks that it is as it was signed; its own report gives the ledger's verdict.",
  ];
  return { verdict: problems.length > 0 ? "FAILED" : "VERIFIED", facts, problems, notes: [] };
}

function ofProof(text: string, keys: Key[]): Answer {
  const { verdict, problems, body, position, entries } = verifyProof(text, { crypto, keys });
  const facts = body
    ? [
        `Decision ${body.id} by ${body.agent} at ${body.time}: entry ${position} of ${entries}.`,
        `${body.status}: ${spell(body.outcome)}`,
        "A proof shows that the decision was made, not what became of it.",
      ]
    : [];
  return { verdict, facts, problems, notes: [] };
}

function cannot(why: string): Answer {
  return { verdict: "CANNOT VERIFY", facts: [why], problems: [], notes: [] };
}

async function bytesOf(file: Blob): Promise<Uint8Array> {
  return new Uint8Array(await file.arrayBuffer());
}

/** Holds the chain in memory, and reads each other file only when it is asked for. */
class PickedFolder extends MemoryStore {
  constructor(
    private readonly picked: Job["files"],
    chain: string,
  ) {
    super([[LEDGER, chain]]);
  }

  override read(names: string[]): Promise<(Uint8Array | null)[]> {
    const files = names.map((name) => this.picked.get(name));
    return Promise.all(files.map((file) => (file ? bytesOf(file) : null)));
  }

  override async *names(): AsyncIterable<string[]> {
    yield [...this.picked.keys()];
  }
}
