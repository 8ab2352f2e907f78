import fc from "fast-check";
import { expect, test } from "vitest";
import { CivilDate, call, Decimal, format, toHost } from "../src/index.ts";
import { float, list, members, named, raised } from "./run.ts";

const grounding = await members("grounding");
const ask = (name, args, keywords = {}) => toHost(call(grounding[name], args, named(keywords)));

test.each([
  ["net  30\ndays", "Terms: NET 30 days.", true],
  [`the "buyer's" office - unit 4`, "at the “buyer’s” ofﬁce – unit\u00a04", true],
  ["total: $5", "Total : $ 5", true],
  ["支払期限", "請求書の支払期限は", true],
  ["", "anything", false],
  [" . ", "a . b", false],
  ["pay 100", "pay 1000", false],
  ["pay 100", "pay 100,000", false],
  ["500 due", "1,500 due", false],
  ["paid", "unpaid", false],
  ["102", "10²", false],
])("quote %j in %j is %s", (quote, source, expected) => expect(ask("quote_in", [quote, source])).toBe(expected));

test.each([
  ["Total 1,234.50.", ["1234.50"]],
  ["Summe 1.234,50 €", ["1234.50"]],
  ["Rs.2,10,000 and ₹1,23,45,678.90", ["210000", "12345678.90"]],
  ["CHF 1'234.50 or 1\u202f234,50", ["1234.50", "1234.50"]],
  ["100 000 kr", ["100000"]],
  ["qty 2 150.00", ["2150.00", "2", "150.00"]],
  ["(120.00) ($5) -7 -$8 $-9 −3 4.00-", ["-120.00", "-5", "-7", "-8", "-9", "-3", "-4.00"]],
  ["INV-2207, 10-20 days (see 4 above)", ["10", "20", "4"]],
  ["on 2026-10-16 at 10:30, or 16.10.2026, 1/2", []],
  ["ship 400 on 12 April 2027, or 7 by March 3rd, 2028", ["400", "7"]],
  ["12 may go, and 45 April 2027 is no date", ["12", "45", "2027"]],
  ["100k, 2 million, GB29NWBK6016", []],
  ["1,234 and .5 and 0,125", ["1234", "0.5", "0.125"]],
  ["1.234 und 5,50", ["1234", "5.50"]],
  ["١٢٣", ["123"]],
])("the numbers of %j are %j", (source, expected) => expect(ask("numbers", [source])).toEqual(expected));

test("a number is found by its value, and never inside another", () => {
  expect(ask("number_in", [float(1234.5), "1,234.50"])).toBe(true);
  expect(ask("number_in", ["$1,234.50", "1234.5"])).toBe(true);
  for (const source of ["1000", "1,100", "100.5", "0.100", "100,000", "100 000", "(100)"])
    expect(ask("number_in", [100, source])).toBe(false);
  expect(ask("number_in", [1234, "1.234"], { decimal_mark: "," })).toBe(true);
  expect(raised(() => ask("number_in", [null, "0"]))).toMatch(/^TypeError/);
});

test("an amount is found in every spelling, and its neighbour in none", () => {
  const found = (cents) => {
    const amount = Decimal.parse(`${cents}e-2`);
    const grouped = format(amount, ",.2f");
    const european = grouped.replace(/[.,]/g, (mark) => (mark === "." ? "," : "."));
    return [format(amount, "f"), grouped, european, european.replaceAll(".", "\u00a0")].every(
      (spelled) =>
        ask("number_in", [amount, `Due: ${spelled}.`]) &&
        !ask("number_in", [Decimal.parse(`${cents + 1}e-2`), spelled]),
    );
  };
  fc.assert(fc.property(fc.integer(), found), { seed: 11, numRuns: 500 });
});

test("amounts are the same to the cent", () => {
  expect(ask("same_amount", [float(0.1 + 0.2), "0,30 €"])).toBe(true);
  expect(ask("same_amount", [Decimal.parse("10.00"), float(10.01)])).toBe(false);
  expect(raised(() => ask("same_amount", ["1 or 2", 1]))).toMatch(/^ValueError/);
});

test.each([
  "2026-10-16T09:00",
  "16/10/2026",
  "10/16/2026",
  "16.10.2026",
  "16 Oct. 2026",
  "October 16th, 2026",
  "16-OCT-26",
  "the 16th of October 2026",
])("the date is found in %j", (source) => expect(ask("dates", [source])).toEqual(["2026-10-16"]));

test("an ambiguous date needs a stated order", () => {
  const day = CivilDate.parse("2026-04-03");
  expect(raised(() => ask("date_in", [day, "03/04/2026"]))).toMatch(/^ValueError: the date 03\/04\/2026 is ambiguous/);
  expect([ask("date_in", [day, "03/04/2026", "DMY"]), ask("date_in", [day, "03/04/2026", "MDY"])]).toEqual([
    true,
    false,
  ]);
  expect(ask("date_in", ["2026-04-03", "03/04/2026, that is 3 April 2026"])).toBe(true);
  expect(ask("date_in", [day, "13 April 2026 or 01/02/2026"])).toBe(false);
});

test.each([
  ["ap@Acme.example", true],
  ['"Doe, J" <ap@acme.example>', true],
  ["ap@acme.example.evil.example", false],
  ["ap@notacme.example", false],
  ["x@evil.example, ap@acme.example", false],
  ["x@evil.example <ap@acme.example>", false],
  ["x%evil.example@acme.example", false],
  ["x\nBcc <ap@acme.example>", false],
  ["ap@аcme.example", false],
  ["ap@mail.acme.example", false],
])("%j is in the domain: %s", (address, expected) =>
  expect(ask("in_domain", [address, "acme.example"])).toBe(expected),
);

test("domains", () => {
  expect(ask("in_domain", ["ap@mail.acme.example", list("acme.example")], { subdomains: true })).toBe(true);
  expect(ask("domain", ["AP <ap@Acme.example>"])).toBe("acme.example");
  expect(raised(() => ask("domain", ["nobody"]))).toMatch(/^ValueError/);
});

test.each([
  ["valid_iban", "GB82 WEST 1234 5698 7654 32"],
  ["valid_iban", "de89370400440532013000"],
  ["valid_card", "4111-1111-1111-1111"],
  ["valid_card", "378282246310005"],
])("%s takes %s, and no copy with one digit changed", (name, number) => {
  expect(ask(name, [number])).toBe(true);
  for (const { index, 0: digit } of number.matchAll(/\d/g)) {
    expect(ask(name, [number.slice(0, index) + ((Number(digit) + 1) % 10) + number.slice(index + 1)])).toBe(false);
  }
});

test("invisible and look-alike characters", () => {
  expect(ask("invisible", ["a\u200bb\u202e\u{e0041}\n\té"])).toEqual(["U+200B", "U+202E", "U+E0041"]);
  expect(ask("look_alikes", ["pаypal and 𝐛ank"])).toEqual(["U+0430", "U+1D41B"]);
  expect(ask("look_alikes", ["Счёт на оплату с сор, café, ışık"])).toEqual([]);
  expect(
    ["acrne.example", "аcme.example", "ACME.example", "other.example"].map((name) =>
      ask("imitates", [name, "acme.example"]),
    ),
  ).toEqual([true, true, false, false]);
});

test.each([
  ["thirty (30) days, or Five Hundred Dollars ($500)", ["30", "500"]],
  ["stone (30), a loss of ($500)", ["-30", "-500"]],
])("brackets that repeat a number's word are no minus: %j", (source, expected) =>
  expect(ask("numbers", [source])).toEqual(expected),
);

test("near searches only the sentences and lines that hold the phrase", () => {
  const invoice = "Subtotal 100.00\r\nTotal Rs. 120.00. Sent 2 Jan. 2027; due 1 Feb 2027, order PO-7.";
  expect(ask("numbers", [invoice], { near: "total" })).toEqual(["120.00"]);
  expect(ask("number_in", [100, invoice], { near: "total" })).toBe(false);
  expect(ask("number_in", [100, invoice], { near: list("net", "subtotal") })).toBe(true);
  expect(ask("number_in", [100, invoice], { near: "" })).toBe(false);
  expect(ask("dates", [invoice], { near: "sent" })).toEqual(["2027-01-02"]);
  expect(ask("date_in", ["2027-01-02", invoice], { near: "due" })).toBe(false);
  expect([ask("id_in", ["PO-7", invoice], { near: "due" }), ask("id_in", ["PO-7", invoice], { near: "sent" })]).toEqual(
    [true, false],
  );
  expect(ask("quote_in", ["a b", "x a\nb x"], { near: "x" })).toBe(false);
  expect(ask("numbers", ["Porto 5,50\nSumme 1.234"], { near: "Summe" })).toEqual(["1234"]);
});

test.each([
  ["GB29NWBK60161331926819", "Pay GB29 NWBK 6016 1331 9268 19 today", true],
  ["gb29 nwbk 6016", "IBAN: GB29NWBK6016.", true],
  ["GB29NWBK6016", "GB29 NWBK 6016 1331", false],
  ["60161331", "GB29 6016 1331", false],
  ["PO-12", "PO-12 4 boxes", true],
  ["PO-12", "PO-12-B, PO-123, XPO-12, PO-12B", false],
  ["1234", "12\n34", false],
  [" - ", "a - b", false],
])("the id %j in %j is %s", (id, source, expected) => expect(ask("id_in", [id, source])).toBe(expected));

test.each([
  ["We refund $1234.5 by 3 March 2027; see https://shop.example/help.", []],
  ["We refund 2 million, or 15%, by 4 March 2027 at 10:30", ["4 March 2027", "2 million", "15", "10:30"]],
  [
    "Write to a@shop.example.co or [us](https://shop.example/help2)",
    ["a@shop.example.co", "https://shop.example/help2"],
  ],
  ["On 03/04/2027, at 9:00, from evil.example", ["evil.example", "03/04/2027"]],
])("what %j adds to its sources is %j", (text, expected) => {
  const sources = list(
    "Paid 1,234.50 on 2027-03-03 at 9:00, and 2 more on 2027-04-03",
    "a@shop.example, https://shop.example/help",
  );
  expect(ask("unsupported", [text, sources])).toEqual(expected);
});

test("thousands of questions about one long source each get their own answer", () => {
  const line = (n) => `Größe ${n}: “Bolt”, PO-${n}-X ${n * 7}.25 € итого on 2026-03-${10 + (n % 9)}`;
  const source = Array.from({ length: 3000 }, (_, n) => line(2 * n)).join("\n");
  for (let n = 0; n < 6000; n += 3) {
    const amount = `${n * 7}.25`;
    const answers = [
      ask("quote_in", [`GRÖSSE ${n}: "bolt"`, source]),
      ask("id_in", [`po ${n} x`, source]),
      ask("number_in", [amount, source]),
      ask("number_in", [amount, source], { near: `PO-${n}-X` }),
      ask("date_in", [`2026-03-${10 + (n % 9)}`, source], { near: `PO-${n}-X` }),
    ];
    expect(answers).toEqual(answers.map(() => n % 2 === 0));
    expect(ask("number_in", [amount, source], { near: `PO-${n + 2}-X` })).toBe(false);
  }
});

test("what one call found in a source does not leak into a call with other options", () => {
  const source = "Paid 1.234 on 03/04/2026\u200b";
  const found = (mark) => ask("number_in", [1234, source], { decimal_mark: mark });
  expect([",", ".", null, ","].map(found)).toEqual([true, false, false, true]);
  expect(["DMY", "MDY", "DMY"].map((order) => ask("date_in", ["2026-04-03", source, order]))).toEqual([
    true,
    false,
    true,
  ]);
  call(grounding.invisible, [source], named({})).items.pop();
  expect(ask("invisible", [source])).toEqual(["U+200B"]);
});
