import { type Entry, entryHash, isDecisionEntry, toEntry, toLine } from "../chain/entry.ts";
import type { RecordedDecision } from "../chain/kinds.ts";
import { readRecord } from "../chain/lookup.ts";
import { fromBase64, fromHex, toBase64, toBytes, toHex, toText } from "../crypto/bytes.ts";
import type { Cryptography } from "../crypto/cryptography.ts";
import { LedgerError } from "../error.ts";
import { canonicalJson, type Json, toObject } from "../json.ts";
import type { Key } from "../keys/keys.ts";
import type { Ledger } from "../ledger.ts";
import type { Body } from "../record/body.ts";
import { type Problem, toVerdict, type Verdict } from "../verify/findings.ts";
import { Succession } from "../verify/succession.ts";
import { anchorLedger } from "./anchor.ts";
import { type Checkpoint, isSignedNote, originOf, parseCheckpoint, tidy } from "./checkpoint.ts";
import { isIncluded, proveInclusion } from "./tree.ts";

const HEADER = "c2sp.org/tlog-proof@v1";
const LAYOUT = /^c2sp\.org\/tlog-proof@v1\nextra (\S+)\nindex (0|[1-9]\d{0,14})\n((?:\S{44}\n){0,64})\n(.+)$/s;

export interface ProofReport {
  verdict: Verdict;
  problems: Problem[];
  /** The signed body, handed out only when nothing is wrong. Its sealed values stay sealed. */
  body: Body | null;
  position: number;
  /** The ledger's size when the proof was made. */
  entries: number;
}

interface Proof {
  body: Json;
  entry: Entry;
  /** The start entry and each rotation. */
  keys: Entry[];
  index: number;
  siblings: string[];
  checkpoint: Checkpoint;
}

/** A C2SP `tlog-proof` that a decision is in the ledger. It holds that decision's body and shows no other. */
export async function proveDecision(ledger: Ledger, decision: RecordedDecision): Promise<string> {
  const { body } = await readRecord(ledger, decision);
  const leaves: string[] = [];
  const keys: string[] = [];
  let own: Entry | undefined;
  const { checkpoint } = await anchorLedger(ledger, {
    visit(entry, hash) {
      leaves.push(hash);
      if (!isDecisionEntry(entry)) keys.push(toLine(entry));
      else if (entry.kind === "decision" && entry.decision === decision.id) own = entry;
    },
  });
  if (!own) throw new LedgerError("not_found", `decision ${decision.id} has no signed entry`);
  const extra = toBase64(toBytes(canonicalJson({ body, entry: toLine(own), keys })));
  const siblings = proveInclusion(ledger.crypto, leaves, own.position).map((hash) => toBase64(fromHex(hash)));
  return [HEADER, `extra ${extra}`, `index ${own.position}`, ...siblings, "", checkpoint].join("\n");
}

export function isProof(text: string): boolean {
  return tidy(text).startsWith(HEADER);
}

/** Shows that the decision was in the ledger. It says nothing of what came later, such as an erasure. */
export function verifyProof(text: string, { crypto, keys }: { crypto: Cryptography; keys: Key[] }): ProofReport {
  const proof = parseProof(text);
  const problems = [...keyProblems(crypto, proof, keys), ...contentProblems(crypto, proof)];
  return {
    verdict: toVerdict(problems, keys.length),
    problems,
    // It has the hash that a writer signed for a body.
    body: problems.length === 0 ? (proof.body as Body) : null,
    position: proof.index,
    entries: proof.checkpoint.size,
  };
}

function keyProblems(crypto: Cryptography, { keys, checkpoint }: Proof, trusted: Key[]): Problem[] {
  const succession = new Succession(crypto, trusted);
  const [start, ...rotations] = keys;
  const isOurs = start?.kind === "start" && originOf(start.ledger) === checkpoint.origin;
  const faults = [
    isOurs ? succession.adopt(start) : "the proof lacks the start entry of its ledger",
    ...rotations.map((entry) => (entry.kind === "rotation" ? succession.rotate(entry) : "a key entry is no rotation")),
  ];
  // Only the last key will do: an earlier one may be anyone's, if it is a later one that is trusted.
  const { current } = succession;
  if (!current || !isSignedNote(crypto, checkpoint, [current]))
    faults.push("the ledger's key did not sign the checkpoint");
  const problems = faults.flatMap((message): Problem[] => (message ? [{ word: "BAD SIGNATURE", message }] : []));
  return [...problems, ...succession.distrust()];
}

function contentProblems(crypto: Cryptography, { body, entry, index, siblings, checkpoint }: Proof): Problem[] {
  const problems: Problem[] = [];
  if (!isIncluded(crypto, checkpoint, index, entryHash(crypto, toLine(entry)), siblings)) {
    problems.push({ word: "NOT IN THE LEDGER", entry: index, message: "the checkpoint does not cover this entry" });
  }
  if (entry.kind !== "decision" || crypto.sha256(canonicalJson(body)) !== entry.body) {
    problems.push({ word: "TAMPERED", entry: index, message: "the body is not the one that the entry names" });
  }
  return problems;
}

function parseProof(text: string): Proof {
  const [, extra = "", index, hashes = "", note = ""] = LAYOUT.exec(tidy(text)) ?? [];
  const { body, entry, keys } = toObject(toText(fromBase64(extra) ?? "")) ?? {};
  if (body === undefined || !Array.isArray(keys)) throw notAProof();
  return {
    body,
    entry: parseProvedEntry(entry),
    keys: keys.map(parseProvedEntry),
    index: Number(index),
    siblings: hashes.match(/.+/g)?.map((line) => toHex(fromBase64(line) ?? new Uint8Array())) ?? [],
    checkpoint: parseCheckpoint(note),
  };
}

function parseProvedEntry(line: Json | undefined): Entry {
  const entry = typeof line === "string" ? toEntry(line) : "";
  if (typeof entry === "string") throw notAProof();
  return entry;
}

function notAProof(): LedgerError {
  return new LedgerError("bad_input", "this is not a whole proof", "Give the file that shio prove wrote, unchanged.");
}
