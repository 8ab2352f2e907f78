import { generateKeyPairSync } from "node:crypto";
import { parseKey, portableCryptography } from "@shio/ledger";
import { approverRefusal, parsePolicies, spellValue, summarise } from "@shio/policy";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

const parse = (text) => parsePolicies({ "a.policy": text });
const TABLE = 'table "T" version 1:\n    effective 2027-01-01\n';
const POLICY = 'policy "P" version 1:\n    effective 2027-01-01\n';

function mistakes(text) {
  try {
    parse(text);
    return [];
  } catch ({ diagnostics }) {
    return diagnostics.map(({ file, span, code, hint }) => `${file.locate(span.start).line} ${code}: ${hint}`);
  }
}

describe("a file", () => {
  const CLEAN = `${POLICY}    source "Circular #4, para 5"\n    Email: vault, retain 8 years\n${TABLE}    caps: {a: [1, 0.5], "b c": true}\n`;
  const hashes = (text) => parse(text).versions.map(({ stamp }) => stamp.sha256);

  test.each([
    ["a BOM and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    [
      "tabs and no-break spaces",
      (text) => text.replaceAll("    ", "\t").replaceAll(" ", "\u00a0").replace("b\u00a0c", "b c"),
    ],
    ["curly quotes", (text) => text.replace(/"(.*?)"/g, "“$1”")],
    ["comments and blank lines", (text) => `# top\n${text.replaceAll("\n", '  # it\'s "x"\n\n')}`],
    [
      "capitals",
      (text) =>
        text.replace(/policy|table|version|effective|Email|vault|retain|years|true/g, (word) => word.toUpperCase()),
    ],
    [
      "a map over several lines",
      (text) => text.replace("{", "{\n").replace("], ", "],  # gold\n").replace("}", ",\n}"),
    ],
    ["no last line end", (text) => text.trimEnd()],
  ])("means and hashes the same with %s", (_, resave) => expect(hashes(resave(CLEAN))).toEqual(hashes(CLEAN)));

  test("changes one version's hash with any change to its meaning, and no other's", () => {
    const [policy, table] = hashes(CLEAN);
    for (const [old, next] of [
      ["8 years", "9 years"],
      ["vault", "clear"],
      ["para 5", "para 6"],
      ["01-01", "01-02"],
    ]) {
      expect(hashes(CLEAN.replace(old, next))).toEqual([expect.not.stringMatching(policy), table]);
    }
  });

  test.each([
    "0.75",
    "-3",
    "48.0",
    "123456789012345678901",
    '"a \\"b\\""',
    "false",
    "2028-02-29",
    "[]",
    '{12: [1, 200], "a": {}}',
  ])("keeps the value %s", (value) =>
    expect(spellValue(parse(`${TABLE}x: ${value}`).inForce("2027-01-01").table("T").values.get("x"))).toBe(value),
  );

  test.each([
    [`${TABLE}x: 75%`, /^3 bad-value: .* 0\.75\./],
    [`${TABLE}x: 2,10,000`, /^3 bad-value: Write 210000/],
    [`${TABLE}x: [1, 2,500]`, /^3 bad-value: Write 2500/],
    [`${TABLE}x: 0,75`, /^3 bad-value: .*0\.75/],
    [`${TABLE}x: 5 lakh`, /^3 bad-value: .*no unit/],
    [`${TABLE}x: 007`, /^3 bad-value/],
    [`${TABLE}x: yes`, /^3 bad-value: Write true or false/],
    [`${TABLE}x: 0.12345678901234567`, /^3 bad-value/],
    [`${TABLE}x:`, /^3 bad-value/],
    [`${TABLE}x: 01/04/2027`, /^3 bad-date: Write YYYY-MM-DD/],
    [`${TABLE}x: 2027-02-29`, /^3 bad-date/],
    [`${TABLE}x: "open\ny: 1`, /^3 unreadable/],
    [`${TABLE}x: 1\nX: 2`, /^4 repeated/],
    [`${TABLE}x: {a: 1, "a": 2}`, /^3 repeated/],
    [`${TABLE}x: 1\n${TABLE}x: 2`, /^4 repeated: Give it the next number/],
    [`${TABLE}x: 1\n${TABLE.replace('"T" version 1', '"t" version 2')}x: 2`, /^4 bad-header/],
    [`${TABLE}x: 1\n${TABLE.replace("1:", "2:").replace("2027", "2026")}x: 2`, /^4 out-of-order/],
    [`${TABLE}x: 1\ntable T version 2:\nx: 2`, /^4 bad-header/],
    [`${TABLE}x: 1\neffective 2027-01-02`, /^4 repeated/],
    [`${TABLE}x: 1\naplies_to "IN"`, /^4 bad-setting: Did you mean 'applies_to'/],
    [`${TABLE}x: 1\naplies_to: "IN"`, /^4 bad-setting: Did you mean 'applies_to'/],
    [`${TABLE}x: 1\nApplies to "IN"`, /^4 unreadable/],
    [`${TABLE}x: 1\napplies_to "IN, AE"`, /^4 bad-setting/],
    [`${TABLE}x: 1\ntimezone "IST"`, /^4 bad-setting: .*Asia\/Kolkata/],
    [`${TABLE}x: ${"[".repeat(5000)}`, /^1 unreadable/],
    ['table "T" version 1:\nx: 1', /^1 bad-setting/],
    [`${POLICY}Email: hased`, /^3 bad-handling: Did you mean 'hashed'/],
    [`${POLICY}Email: vault retain 8 years`, /^3 bad-handling: Put a comma/],
    [`${POLICY}Email: vault, retain 1.5 years`, /^3 bad-handling/],
    [`${POLICY}CVV: drop, retain 1 day`, /^3 bad-handling: Remove the period/],
    [POLICY, /^1 empty/],
    ["# nothing\n", /^1 empty/],
    ["Email: clear", /^1 bad-header/],
  ])("is refused with the line and the fix (%#)", (text, mistake) => {
    expect(mistakes(text)).toEqual([expect.stringMatching(mistake)]);
  });
});

test("resolution agrees with a naive implementation", () => {
  const ORDER = ["clear", "vault", "hashed", "drop"];
  const ZONES = { UTC: "Z", "Asia/Kolkata": "+05:30", "Pacific/Honolulu": "-10:00" };
  const version = fc.record({
    name: fc.constantFrom("A", "B"),
    day: fc.integer({ min: 10, max: 14 }),
    zone: fc.constantFrom(...Object.keys(ZONES)),
    scope: fc.subarray(["IN", "AE", "AE-DIFC"]),
    rules: fc.dictionary(fc.constantFrom("X", "Y", "*"), fc.tuple(fc.constantFrom(...ORDER), fc.nat(3)), {
      minKeys: 1,
    }),
  });
  const startOf = ({ day, zone }) => Date.parse(`2027-01-${day}T00:00${ZONES[zone]}`);
  const spell = ({ name, number, day, zone, scope, rules }) =>
    [
      `policy "${name}" version ${number}:\neffective 2027-01-${day}\ntimezone "${zone}"`,
      scope.length > 0 ? `applies_to ${scope.join(", ")}` : "",
      ...Object.entries(rules).map(
        ([key, [handling, years]]) =>
          `${key}: ${handling}${years && handling !== "drop" ? `, retain ${years} years` : ""}`,
      ),
    ].join("\n");

  const property = fc.property(fc.array(version, { minLength: 1, maxLength: 8 }), (drawn) => {
    const versions = drawn.toSorted((a, b) => a.day - b.day).map((one, index) => ({ ...one, number: index + 1 }));
    const policies = parsePolicies(
      Object.fromEntries(versions.toReversed().map((one) => [`v${one.number}`, spell(one)])),
    );
    const scoped = [...new Set(versions.flatMap(({ scope }) => scope))];
    for (const place of scoped.length > 0 ? scoped : [null]) {
      for (const time of versions.flatMap((one) => [startOf(one) - 1, startOf(one)])) {
        const live = versions.filter(
          (one) => startOf(one) <= time && (one.scope.length === 0 || one.scope.includes(place)),
        );
        const winners = ["A", "B"].flatMap((name) => live.findLast((one) => one.name === name) ?? []);
        const rules = winners.map((one) => one.rules.X ?? one.rules["*"]).filter(Boolean);
        const handling = rules.length > 0 ? ORDER[Math.max(...rules.map(([one]) => ORDER.indexOf(one)))] : "vault";
        const years =
          handling === "drop"
            ? undefined
            : rules
                .map(([, one]) => one)
                .filter(Boolean)
                .sort()[0];
        const answer = policies.inForce(time, place);
        expect(answer.stamps.map((stamp) => stamp.version)).toEqual(winners.map(({ number }) => number));
        expect([answer.handlingOf("x"), answer.rulingOn("X").retain?.period.count]).toEqual([handling, years]);
      }
    }
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});

test("a date starts when its clocks say so, even where they skip midnight", () => {
  const policies = parse('table "T" version 1:\neffective 2018-11-04\ntimezone "America/Sao_Paulo"\nx: 1');
  const tablesAt = (time) => summarise(policies.inForce(Date.parse(time))).tables.length;
  expect(["2018-11-04T02:59:59Z", "2018-11-04T03:00:00Z"].map(tablesAt)).toEqual([0, 1]);
});

describe("approvers", () => {
  const [priya, omar] = [1, 2].map(() => {
    const pem = generateKeyPairSync("ed25519").publicKey.export({ type: "spki", format: "pem" });
    return { line: pem.split("\n")[1], id: parseKey(portableCryptography, pem).id };
  });
  const list = (version, effective, role) =>
    `approvers "Payments" version ${version}:\neffective ${effective}\napplies_to "IN"\n"Priya Nair": { roles: [${role}], key: "${priya.line}" }\n`;
  const policies = parse(list(1, "2027-01-01", "controller") + list(2, "2027-06-01", '"treasury"'));
  const approval = {
    name: " priya NAIR",
    role: "controller",
    key: priya.id,
    time: "2027-05-31T23:59:59Z",
    jurisdiction: "IN",
  };

  test.each([{}, { name: "Omar", key: null, time: "2026-12-31T23:59:59Z" }])("allow %j", (change) => {
    expect(approverRefusal(policies, { ...approval, ...change })).toBeUndefined();
  });

  test.each([
    [{ name: "Omar" }, "is not an approver"],
    [{ time: "2027-06-01T00:00:00Z" }, "does not hold the role controller"],
    [{ key: null }, "their own key"],
    [{ key: omar.id }, "is not the key of"],
    [{ jurisdiction: null }, "listed by jurisdiction"],
  ])("refuse %j", (change, why) => expect(approverRefusal(policies, { ...approval, ...change })).toContain(why));

  test("each have a sound key of their own", () => {
    const more = (key) => `${list(1, "2027-01-01", "a")}Omar: { role: a, key: "${key}" }`;
    expect(mistakes(more(omar.line))).toEqual([]);
    expect(mistakes(more(priya.line))).toEqual([expect.stringMatching(/^5 repeated/)]);
    expect(mistakes(more(omar.line.slice(4)))).toEqual([expect.stringMatching(/^5 bad-approver/)]);
  });
});
