import { type Body, commitment, hashedValue, type Json, type SealedRecord } from "@shio/ledger";
import { nodeCryptography as crypto, nodeRandomHex } from "@shio/ledger/node";

export const SOURCE = "regulated\n\nagent assess(letter, llm):\n    return 1\n";
export const SOURCE_HASH = crypto.sha256(SOURCE);
export const HASH_KEY = new Uint8Array(32).fill(7);

export interface Person {
  name: string;
  email: string;
  phone: string;
}

export const MEERA: Person = { name: "Meera Rao", email: "meera@rao.example", phone: "98200 12345" };
export const TOMAS: Person = { name: "Tomás Ruiz", email: "jo.meera@rao.example", phone: "98200 54321" };

/** A sealed loan decision: the name is in the vault, the email in clear and the phone number hashed. */
export function sampleRecord(person = MEERA, randomHex = nodeRandomHex, letter = ""): SealedRecord {
  const clear: SealedRecord["clear"] = {};
  const vault: NonNullable<SealedRecord["vault"]> = {};
  const seal = (pointer: string, value: Json, classes: string[], place: "clear" | "vault" | "nowhere"): Json => {
    const opening = { salt: randomHex(16), value };
    if (place === "clear") clear[pointer] = opening;
    if (place === "vault") vault[pointer] = { ...opening, classes };
    return { $sealed: commitment(crypto, opening), classes };
  };
  const text = `I am ${person.name} and I earn 5200 a month.${letter}`;
  const item = { agent: "assess", key: null };
  const body: Body = {
    format: 1,
    id: randomHex(16),
    agent: "assess",
    time: "2027-01-02T10:20:30.000Z",
    actor: "branch-7",
    jurisdiction: null,
    program: { file: "loan.shio", sha256: SOURCE_HASH, shio: "0.1.0", regulated: true, imports: [] },
    status: "decided",
    inputs: { letter: seal("/inputs/letter", text, ["pii"], "vault") },
    reads: [
      {
        ...item,
        name: "applicant",
        type: "Applicant",
        model: { provider: "replay", name: "replay", pin: "replay", served: null },
        sources: [],
        prompt: seal("/reads/0/prompt", `Read this letter.\n${text}`, ["pii"], "vault"),
        raw: seal("/reads/0/raw", JSON.stringify({ name: person.name, income: 5200 }), ["pii"], "vault"),
        value: {
          name: seal("/reads/0/value/name", person.name, ["pii"], "vault"),
          email: seal("/reads/0/value/email", person.email, ["Email"], "clear"),
          phone: seal("/reads/0/value/phone", person.phone, ["Phone"], "nowhere"),
          income: 5200,
        },
        cause: null,
        error: null,
        input_tokens: null,
        output_tokens: null,
        latency_ms: 1,
      },
    ],
    checks: [
      {
        ...item,
        name: "earns_enough",
        kind: "check",
        code: null,
        passed: true,
        skipped: false,
        undetermined: false,
        arguments: null,
        detail: null,
      },
    ],
    rules: [{ ...item, name: "decide", outcome: { action: "APPROVE", limit: 15600 } }],
    journal: [],
    outcome: { action: "APPROVE", limit: 15600 },
    error: null,
    reasons: [],
    undetermined: [],
  };
  const hashed = { "/reads/0/value/phone": hashedValue(crypto, HASH_KEY, "Phone", person.phone) };
  return { body, clear, hashed, vault };
}
