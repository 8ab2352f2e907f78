import { readFileSync } from "node:fs";
import {
  anchorLedger,
  canonicalJson,
  commitment,
  hashedValue,
  openBody,
  parseKey,
  parseRecord,
  parseSigner,
  portableCryptography,
  proveDecision,
  resealDecision,
} from "@shio/ledger";
import { nodeCryptography as crypto, nodeRandomHex } from "@shio/ledger/node";
import Ajv from "ajv";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DECISION_KINDS } from "../src/chain/kinds.ts";
import { fromBase64, toBase64 } from "../src/crypto/bytes.ts";
import { layOut } from "../src/record/layout.ts";
import { Vaults } from "../src/record/vault.ts";
import { FIRST, textsOf, VAULT_KEY, verifyTexts, wholeStory, wordsOf } from "./support/ledgers.ts";
import { HASH_KEY, MEERA, sampleRecord } from "./support/records.ts";

const SEEDED = { seed: 5, numRuns: 200 };
const codeOf = (action) => {
  try {
    action();
  } catch (error) {
    return error.code;
  }
};

describe("canonical JSON", () => {
  test("sorts every object by code unit, whatever its keys are called", () => {
    const value = JSON.parse('{"toJSON":{"b":1,"a":2},"10":0,"9":-0,"__proto__":"\\u00e9\\n","A":1e21}');
    expect(canonicalJson(value)).toBe('{"10":0,"9":0,"A":1e+21,"__proto__":"é\\n","toJSON":{"a":2,"b":1}}');
  });

  test("refuses what JSON cannot hold", () => {
    for (const value of [Number.NaN, [undefined], { a: 1n }])
      expect(codeOf(() => canonicalJson(value))).toBe("bad_input");
  });

  test("keeps any value, on one line and laid out", () => {
    const keeps = (value) => {
      const { canonical, lines } = layOut(value, 0);
      expect(canonical).toBe(canonicalJson(value));
      for (const text of [canonical, lines]) expect(JSON.parse(text)).toEqual(JSON.parse(JSON.stringify(value)));
    };
    fc.assert(fc.property(fc.jsonValue({ stringUnit: "binary" }), keeps), SEEDED);
  });
});

describe("cryptography", () => {
  test("base64 agrees with Node's, and is strict", () => {
    const agrees = (bytes) => {
      expect(toBase64(bytes)).toBe(Buffer.from(bytes).toString("base64"));
      expect(fromBase64(toBase64(bytes))).toEqual(bytes);
    };
    fc.assert(fc.property(fc.uint8Array(), agrees), SEEDED);
    for (const text of ["QQ", "QR==", "Q Q==", "QQ==" + "=", "-_-_"]) expect(fromBase64(text)).toBeUndefined();
  });

  test("both implementations give the same bytes", () => {
    const agree = (text, key) => {
      const cipher = { key, nonce: key.subarray(0, 12), associated: "a" };
      const [node, portable] = [crypto, portableCryptography].map((each) => {
        const { publicKey, sign } = each.ed25519Signer(key);
        const verify = each.ed25519Verifier(publicKey);
        const sealed = each.encrypt(cipher, `{${text}`);
        expect([verify(text, sign(text)), verify(`${text}!`, sign(text))]).toEqual([true, false]);
        expect([each.decrypt(cipher, sealed), each.decrypt({ ...cipher, associated: "b" }, sealed)]).toEqual([
          `{${text}`,
          undefined,
        ]);
        return [each.sha256(text), each.hmacSha256(key, text), publicKey, sign(text), sealed];
      });
      expect(portable).toEqual(node);
    };
    const inputs = [fc.string({ unit: "binary" }), fc.uint8Array({ minLength: 32, maxLength: 32 })];
    fc.assert(fc.property(...inputs, agree), { ...SEEDED, numRuns: 20 });
  });

  test("random draws never repeat across refills of the pool", () => {
    const draws = Array.from({ length: 2000 }, (_, index) => nodeRandomHex(index % 2 ? 16 : 12));
    expect(new Set(draws).size).toBe(2000);
    expect(new Set(draws.map((draw) => draw.length))).toEqual(new Set([24, 32]));
    expect(nodeRandomHex(5000)).toMatch(/^[0-9a-f]{10000}$/);
  });

  test("a key reads the same however it was saved or pasted", () => {
    const { pem, key, publicPem } = FIRST;
    for (const text of [
      pem.replaceAll("\n", "\r\n"),
      `\uFEFF${pem}`,
      pem.replaceAll("\n", "\\n"),
      `note\n${pem.trim()}`,
    ]) {
      expect(parseSigner(crypto, text).key.id).toBe(key.id);
    }
    for (const text of [publicPem, "", "hmac:", pem.replace("MC4", "MC5")]) {
      expect(codeOf(() => parseSigner(crypto, text))).toBe("bad_key");
    }
    expect(codeOf(() => parseKey(crypto, pem))).toBe("bad_key");
  });
});

describe("commitments", () => {
  test("opening replaces what is covered, and leaves the body as it was", () => {
    const { body, clear, vault } = sampleRecord();
    const before = canonicalJson(body);
    const { value } = openBody(crypto, body, { ...clear, ...vault }).reads[0];
    expect(value).toEqual({ name: MEERA.name, email: MEERA.email, phone: body.reads[0].value.phone, income: 5200 });
    expect(canonicalJson(body)).toBe(before);
  });

  test("another value, salt or place does not open", () => {
    const { body, clear } = sampleRecord();
    const [[pointer, opening]] = Object.entries(clear);
    const wrong = [
      { [pointer]: { ...opening, value: "x" } },
      { [pointer]: { ...opening, salt: "00" } },
      { [pointer]: null },
      { "/outcome": opening },
      { "/__proto__/x": opening },
    ];
    for (const openings of wrong) expect(codeOf(() => openBody(crypto, body, openings))).toBe("tampered");
  });

  test("commitments nest, under keys that need escaping", () => {
    const inner = { salt: "01", value: 5 };
    const outer = { salt: "02", value: { "a/~b": { $sealed: commitment(crypto, inner), classes: [] } } };
    const body = { ...sampleRecord().body, outcome: { $sealed: commitment(crypto, outer), classes: [] } };
    expect(openBody(crypto, body, { "/outcome/a~1~0b": inner, "/outcome": outer }).outcome).toEqual({ "a/~b": 5 });
  });

  test("an encrypted vault opens only with its key and for its record", () => {
    const { body, vault } = sampleRecord();
    const vaults = new Vaults(crypto, VAULT_KEY);
    const text = vaults.toText(body.id, vault, nodeRandomHex);
    const other = "0".repeat(32);
    expect(text).not.toContain(MEERA.name);
    expect(vaults.parse(body.id, text)).toEqual(vault);
    expect(codeOf(() => vaults.parse(other, text.replace(body.id, other)))).toBe("tampered");
    expect(codeOf(() => new Vaults(crypto).parse(body.id, text))).toBe("no_key");
    expect(codeOf(() => new Vaults(crypto, HASH_KEY).parse(body.id, text))).toBe("wrong_key");
  });

  test("what is no record is refused", () => {
    for (const text of ["", "[]", '{"body":{}}']) expect(codeOf(() => parseRecord(text))).toBe("not_a_record");
    expect(codeOf(() => parseRecord('{"body":{"format":2}}'))).toBe("unsupported");
  });
});

describe("the published format", () => {
  const published = (path) => JSON.parse(readFileSync(new URL(`../${path}`, import.meta.url), "utf8"));

  test("every file and every kind of entry fits its schema", async () => {
    const [entry, record, vault] = ["entry", "record", "vault"].map((name) =>
      new Ajv().compile(published(`schemas/${name}.schema.json`)),
    );
    const { ledger, records } = await wholeStory();
    const resealing = { by: "Dana", reason: "circular 112", policies: [] };
    const moved = [{ pointer: "/reads/0/raw", from: "vault", to: "drop" }];
    for (const change of [
      { kind: "migration", items: moved },
      { kind: "retention", items: ["/reads/0/prompt"] },
    ]) {
      await resealDecision(ledger, await ledger.decision(records[3].body.id), () => ({ ...resealing, ...change }));
    }
    const files = textsOf(ledger.store);
    const entries = files
      .get("ledger.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const others = [...files].filter(([name]) => name.endsWith(".json"));
    const cases = [
      ...entries.map((value) => [entry, value]),
      ...others.map(([name, text]) => [name.startsWith("vault/") ? vault : record, JSON.parse(text)]),
    ];
    for (const [fits, value] of cases) {
      expect(fits(value) || fits.errors).toBe(true);
      for (const field of Object.keys(value)) expect(fits({ ...value, [field]: [[]] }), field).toBe(false);
    }
    expect(new Set(entries.map(({ kind }) => kind))).toEqual(
      new Set(["start", "rotation", ...Object.keys(DECISION_KINDS)]),
    );
  });

  test("the writer still makes the bytes of the vectors", async () => {
    const vectors = published("vectors/format-1.json");
    const { ledger, records } = await wholeStory();
    expect(Object.fromEntries(textsOf(ledger.store))).toEqual(vectors.files);
    expect((await anchorLedger(ledger)).checkpoint).toBe(vectors.checkpoint);
    expect(await proveDecision(ledger, await ledger.decision(records[1].body.id))).toBe(vectors.proof);
    expect(commitment(crypto, vectors.commitment.opening)).toBe(vectors.commitment.sha256);
    const { hashed } = vectors;
    expect(hashedValue(crypto, Buffer.from(vectors.hash_key, "hex"), hashed.class, hashed.value)).toBe(hashed.hmac);
  });

  test.each(published("vectors/format-1.json").cases)("vector: $name", async ({ edits, verdict, problems }) => {
    const vectors = published("vectors/format-1.json");
    const files = new Map(Object.entries(vectors.files));
    for (const { file, find, replace } of edits) {
      if (replace === null) files.delete(file);
      else files.set(file, find === undefined ? replace : files.get(file).replaceAll(find, replace));
    }
    const keys = [parseKey(portableCryptography, vectors.public_key)];
    const report = await verifyTexts(files, { crypto: portableCryptography, keys });
    expect([report.verdict, [...new Set(wordsOf(report.problems))].sort()]).toEqual([verdict, problems]);
  });
});
