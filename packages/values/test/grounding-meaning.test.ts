import { expect, test } from "vitest";
import { call, toHost } from "../src/index.ts";
import { list, members, named, raised } from "./run.ts";

const grounding = await members("grounding");
const ask = (name, args, keywords = {}) => toHost(call(grounding[name], args, named(keywords)));

test.each([
  ["Invoice S101, INV-0057, INV‑58, INV/59, PO_12, #77, X30, v1.2", []],
  ["INV-2024-57, 2024-INV-57, 57-A, 12AB-345, 12_a, INV-USD100, TOP10, 0x10", []],
  ["550e8400-e29b-41d4-a716-446655440000", []],
  ["S101 200", ["200"]],
  ["USD100, Rs.1,200, INR5,000, Rs500/-, US$7, 8EUR, eur9", ["100", "1200", "5000", "500", "7", "8", "9"]],
  ["100kg, -5, x3, 4x, 2x500ml, Net30, _6_", ["100", "-5", "3", "4", "2", "500", "30", "6"]],
  ["10-20, 1kg-2kg, USD3-USD4, 12V-24V, 5-to-6", ["10", "20", "1", "2", "3", "4", "12", "24", "5", "6"]],
  ["a 30-day term, a 5-YEAR-OLD, 9.50/hour, total—8, 合計100円", ["30", "5", "9.50", "8", "100"]],
])("digits in an id are no number, and amounts are: %j", (source, expected) =>
  expect(ask("numbers", [source])).toEqual(expected),
);

test("an id supports no number, no date and no other id", () => {
  expect(ask("number_in", [101, "Invoice S101"])).toBe(false);
  expect(ask("dates", ["INV-2026-10-16, Date-17/10/2026"])).toEqual(["2026-10-17"]);
  expect(ask("unsupported", ["We refund 101 on T101 and s101", "Invoice S101"])).toEqual(["101", "T101"]);
});

test.each([
  ["insured", "un-insured", false],
  ["insured", "un–insured", false],
  ["insured", "un-\r\n  insured", false],
  ["insured", "UN-\nINSURED", false],
  ["insured", "un\u00ad\ninsured", false],
  ["total", "total_net", false],
  ["net", "total__net", false],
  ["tax", "tax-free", false],
  ["we can", "we can’t", false],
  ["pay 10", "pay 10-20", false],
  ["120 due", "-120 due", false],
  ["101", "S101", false],
  ["S101", "S101A", false],
  ["100", "USD100", true],
  ["kg", "100kg", true],
  ["the buyer", "the buyer's", true],
  ["insured", "fully insured—or so", true],
  ["insured", "cover--insured - yes", true],
  ["insured", "Status-\nInsured", true],
  ["insured", "-insured\n_insured_", true],
  ["insured-or so", "insured—or so", true],
  ["is uninsured", "is un-\ninsured", true],
  ["is un-insured", "is un-\ninsured", true],
  ["is un-\ninsured", "is un-\ninsured", true],
])("the quote %j in %j is %s", (quote, source, expected) => expect(ask("quote_in", [quote, source])).toBe(expected));

test.each([
  ["total", "total 120, of which tax 20", ["120"]],
  ["total", "Tax 20, the total is USD 120, paid 50", ["120"]],
  ["total", "Sub-total 100\nTotal\nTotal due on 3 March 2027 for INV-57: 120.00\n120 in total", ["120"]],
  ["total", "Total unknown, tax 20", []],
  ["current assets", "Non-current assets 5\nNon-\ncurrent assets 6\nCurrent assets 7", ["7"]],
  ["total for 3 items", "Total for 3 items: 120", ["120"]],
  ["phase 2", "Phase 2: 2", ["2"]],
  ["phase 2", "Phase 2: 900", ["900"]],
  ["Doe, J", "Doe, J: 40", ["40"]],
])("the label %j in %j belongs to %j", (near, source, expected) => {
  const written = new Set(ask("numbers", [source]).map((number) => String(Number(number))));
  expect([...written].filter((number) => ask("number_in", [number, source], { near }))).toEqual(expected);
});

test.each([
  [20, "total 120 of which tax 20"],
  [3, "Total for 3 items: 120"],
  [3, "Total for 3 items, with tax: 120"],
  [3, "Total 2 million for 3 items"],
  [100, "Net total 100\nTotal 120"],
  [100, "Total 100\nTotal incl. VAT 120"],
  [20, "Total, 120\nTotal tax 20"],
  [2150, "Total 2 150.00"],
])("it is in doubt whether %j is the total of %j", (number, source) =>
  expect(raised(() => ask("number_in", [number, source], { near: "total" }))).toMatch(
    /^ValueError: near='total' is ambiguous: it could label .* or /,
  ),
);

test("a label belongs to one date", () => {
  const source = "Sent on March 3, 2027, due 04/05/2027";
  const has = (day, near, order = "DMY") => ask("date_in", [day, source, order], { near });
  expect([has("2027-03-03", "sent"), has("2027-05-04", "due")]).toEqual([true, true]);
  expect([has("2027-03-03", "due"), has("2027-05-04", "sent"), has("2027-05-04", "due", "MDY")]).not.toContain(true);
  expect(raised(() => has("2027-05-04", "due", null))).toMatch(/the date 04\/05\/2027 is ambiguous/);
  expect(raised(() => has("2027-05-04", list("sent", "due")))).toMatch(/could label March 3, 2027 or 04\/05\/2027/);
});

test.each([
  ["Please cancel order no. 5 from 3 May. I do not need it.", true],
  ["Cancel it\r\nNo refund is needed", true],
  ["Please renew.", false],
  ["An auto-cancel applies.", false],
  ["Don’t cancel.", false],
  ["Please do not\r\ncancel it.", false],
  ["Do not:\n- renew\n- cancel", false],
  ["Cancel it; unless the price drops.", false],
  ["Can I cancel?", false],
  ["We may cancel.", false],
  ["Cancel it. No, never cancel it.", false],
])("%j affirms cancel: %s", (source, expected) => expect(ask("affirmed_in", ["cancel", source])).toBe(expected));

test("a quote's own denial is no doubt, and a caller can add doubts", () => {
  expect(ask("affirmed_in", ["does not work", "It does not work."])).toBe(true);
  expect(ask("affirmed_in", ["does not work", "If it does not work, I will call."])).toBe(false);
  expect(ask("affirmed_in", ["foot drop", "Foot drop ruled out."], { doubts: "ruled out" })).toBe(false);
});

test.each([
  ["factory-refurbished", true],
  ["refur-\nbished", true],
  ["PRO_FORMA", true],
  ["a pro-forma", true],
  ["unrefurbished", false],
])("%j mentions a word that is screened for: %s", (source, expected) =>
  expect(ask("mentioned_in", [list("refurbished", "pro forma"), source])).toBe(expected),
);
