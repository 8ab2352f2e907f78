import { readdirSync, readFileSync } from "node:fs";
import { canonicalJson, isConsistent, isIncluded, portableCryptography } from "@shio/ledger";
import { nodeCryptography } from "@shio/ledger/node";
import { describe, expect, test } from "vitest";

const VECTORS = new URL("../../../../shared/vectors/", import.meta.url);
const read = (path) => readFileSync(new URL(path, VECTORS), "utf8");
const cases = (path) =>
  read(path)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const hex = (base64) => Buffer.from(base64 ?? "", "base64").toString("hex");

test.each(readdirSync(new URL("rfc8785/input", VECTORS)))("RFC 8785: %s", (name) => {
  expect(canonicalJson(JSON.parse(read(`rfc8785/input/${name}`)))).toBe(read(`rfc8785/output/${name}`));
});

describe.each([nodeCryptography, portableCryptography])("RFC 6962, implementation %#", (crypto) => {
  test("inclusion", () => {
    const all = cases("rfc6962/inclusion.jsonl");
    const accepted = all.filter(({ treeSize, root, leafIdx, leafHash, proof }) =>
      isIncluded(crypto, { size: treeSize, root: hex(root) }, leafIdx, hex(leafHash), (proof ?? []).map(hex)),
    );
    expect(accepted).toEqual(all.filter(({ wantErr }) => !wantErr));
    expect([accepted.length, all.length]).toEqual([6, 98]);
  });

  test("consistency", () => {
    const all = cases("rfc6962/consistency.jsonl");
    const accepted = all.filter(({ size1, root1, size2, root2, proof }) =>
      isConsistent(
        crypto,
        { size: size1, root: hex(root1) },
        { size: size2, root: hex(root2) },
        (proof ?? []).map(hex),
      ),
    );
    expect(accepted).toEqual(all.filter(({ wantErr }) => !wantErr));
    expect([accepted.length, all.length]).toEqual([6, 98]);
  });
});
