import { toSize, toText } from "../../calls/arguments.ts";
import { defineFunctions } from "../../calls/function.ts";
import { List } from "../../collections/sequences.ts";
import { ShioObject } from "../../core/object.ts";
import type { Value } from "../../core/value.ts";
import { CivilDate, DateTime } from "../../dates/moments.ts";
import { Decimal } from "../../decimal/decimal.ts";
import { fail } from "../../errors/exception.ts";
import { toArray } from "../../iteration/iterator.ts";
import { typeLabel } from "../../operators/access.ts";
import { truthy } from "../../operators/comparison.ts";
import { repr, str } from "../../text/repr.ts";
import { type DateOrder, dateFinder, dateOrders, datesMeaning, findDates, type WrittenDate } from "./dates.ts";
import { isAffirmed } from "./doubts.ts";
import { findDomain, hasIdentifier, isValidCard, isValidIban } from "./identifiers.ts";
import { type Finder, findLabelled, type Item } from "./labels.ts";
import { amountFinder, type DecimalMark, findNumbers, hasNumber } from "./numbers.ts";
import { Passage, RecentPassages } from "./passage.ts";
import { hasMention, hasQuote, sentencesWith } from "./quotes.ts";
import { findInvisible, findLookAlikes, outlineOf } from "./text.ts";
import { findUnsupported } from "./unsupported.ts";

/** A str, or a `Source`'s text. */
function textOf(source: Value): string {
  const text = source instanceof ShioObject ? source.attribute("text") : source;
  return typeof text === "string"
    ? text
    : fail("TypeError", `the source must be a str or a Source, not ${typeLabel(source)}`);
}

const sources = new RecentPassages();

function passageOf(source: Value): Passage {
  const text = textOf(source);
  return sources.get(text, () => new Passage(text));
}

/** One value, or each item of a collection. */
function oneOrMany(value: Value): Value[] {
  const isOne = typeof value === "string" || (value instanceof ShioObject && value.attribute("text") !== undefined);
  return isOne ? [value] : toArray(value);
}

/** A source's text or, with `near`, only the sentences that hold one of those phrases. */
function partOf(source: Value, near: Value = null): Passage {
  return near === null ? passageOf(source) : sentencesWith(toPhrases(near, "near"), passageOf(source));
}

function toPhrases(phrases: Value, what: string): string[] {
  return oneOrMany(phrases).map((phrase) => toText(phrase, what));
}

/** The wanted item, if a label belongs to it. Doubt raises, so that `not number_in(...)` fails closed as well. */
function labelled<Found extends Item>(
  near: Value,
  source: Value,
  finder: Finder<Found>,
  isWanted: (item: Found) => boolean,
): Found[] {
  const { beside, rivals } = findLabelled(toPhrases(near, "near"), passageOf(source), finder);
  const wanted = beside.filter(isWanted);
  if (wanted.length === 0 || rivals.length === 1) return wanted;
  const some = rivals.slice(0, 3).map(({ text }) => text);
  return fail("ValueError", `near=${repr(near)} is ambiguous: it could label ${some.join(" or ")}`);
}

function toMark(mark: Value = null): DecimalMark | undefined {
  return mark === null || mark === "." || mark === ","
    ? (mark ?? undefined)
    : fail("ValueError", 'decimal_mark must be "." or ","');
}

/** A number, or a str that holds exactly one. */
function toAmount(value: Value, mark: DecimalMark | undefined): Decimal {
  if (typeof value !== "string") {
    const number = typeof value === "boolean" ? undefined : Decimal.coerce(value);
    return number ?? fail("TypeError", `expected a number, not ${typeLabel(value)}`);
  }
  const [first, ...others] = findNumbers(new Passage(value), mark);
  const isOne = others.length === 0 || value.match(/\d(?:[\d.,]| (?=\d{3}))*/g)?.length === 1;
  return first !== undefined && isOne ? first : fail("ValueError", `${repr(value)} is not one number`);
}

function writtenNumbers(source: Value, mark?: Value, near?: Value): Decimal[] {
  return findNumbers(partOf(source, near), toMark(mark));
}

function numberIn(number: Value, source: Value, mark?: Value, near: Value = null): boolean {
  const wanted = toAmount(number, toMark(mark));
  if (near === null) return hasNumber(wanted, passageOf(source), toMark(mark));
  const wantedKey = wanted.hashKey();
  return labelled(near, source, amountFinder(toMark(mark)), ({ key }) => key === wantedKey).length > 0;
}

function sameAmount(a: Value, b: Value, places: Value = 2, mark?: Value): boolean {
  const rounded = (value: Value): Decimal =>
    toAmount(value, toMark(mark)).rescaled(0 - toSize(places), "ROUND_HALF_UP");
  return rounded(a).equals(rounded(b));
}

function toOrder(order: Value = null): DateOrder | undefined {
  const chosen = dateOrders.find((name) => typeof order === "string" && name === order.toUpperCase());
  if (order !== null && chosen === undefined) fail("ValueError", 'order must be "DMY", "MDY" or "YMD"');
  return chosen;
}

function certainDay({ text, meanings }: WrittenDate): CivilDate[] {
  return meanings.length < 2
    ? meanings
    : fail("ValueError", `the date ${text} is ambiguous; pass order="DMY" or order="MDY"`);
}

function dateIn(date: Value, source: Value, order?: Value, near: Value = null): boolean {
  const wanted =
    typeof date === "string" ? CivilDate.parse(date) : date instanceof DateTime ? new CivilDate(date.day) : date;
  if (!(wanted instanceof CivilDate))
    fail(wanted === undefined ? "ValueError" : "TypeError", `expected a date or "YYYY-MM-DD", not ${repr(date)}`);
  const couldBeWanted = ({ meanings }: WrittenDate): boolean => meanings.some((day) => str(day) === str(wanted));
  const candidates =
    near === null
      ? datesMeaning(wanted, passageOf(source), toOrder(order))
      : labelled(near, source, dateFinder(toOrder(order)), couldBeWanted);
  return candidates.some(({ meanings }) => meanings.length === 1) || candidates.flatMap(certainDay).length > 0;
}

function domainOf(address: Value): string {
  return (
    findDomain(toText(address, "the address")) ??
    fail("ValueError", `${repr(address)} is not exactly one email address`)
  );
}

function inDomain(address: Value, domains: Value, subdomains: Value = false): boolean {
  const found = findDomain(toText(address, "the address"));
  const allowed = oneOrMany(domains).map((domain) => toText(domain, "a domain").toLowerCase());
  return allowed.some((domain) => found === domain || (truthy(subdomains) && found?.endsWith(`.${domain}`)));
}

export const members = defineFunctions({
  "quote_in(quote, source, *, near?)": (quote, source, near) =>
    hasQuote(toText(quote, "the quote"), partOf(source, near)),
  "affirmed_in(quote, source, *, doubts?)": (quote, source, doubts = null) =>
    isAffirmed(toText(quote, "the quote"), passageOf(source), doubts === null ? [] : toPhrases(doubts, "a doubt")),
  "mentioned_in([phrases], source, *, near?)": (phrases, source, near) =>
    toPhrases(phrases, "a phrase").some((phrase) => hasMention(phrase, partOf(source, near))),
  "id_in(id, source, *, near?)": (id, source, near) => hasIdentifier(toText(id, "the id"), partOf(source, near)),
  "number_in(number, source, *, decimal_mark?, near?)": numberIn,
  "numbers(source, *, decimal_mark?, near?)": (source, mark, near) => new List(writtenNumbers(source, mark, near)),
  "same_amount(a, b, *, places?, decimal_mark?)": sameAmount,
  "date_in(date, source, order?, *, near?)": dateIn,
  "dates(source, order?, *, near?)": (source, order, near) =>
    new List(findDates(partOf(source, near).text, toOrder(order)).flatMap(certainDay)),
  "unsupported(text, [sources])": (text, many) =>
    new List(findUnsupported(textOf(text), oneOrMany(many).map(passageOf))),
  "domain(address)": domainOf,
  "in_domain(address, [domains], *, subdomains?)": inDomain,
  "valid_iban(text)": (text) => isValidIban(toText(text, "the IBAN")),
  "valid_card(text)": (text) => isValidCard(toText(text, "the card number")),
  "invisible(text)": (source) => new List([...passageOf(source).view(findInvisible)]),
  "look_alikes(text)": (source) => new List([...passageOf(source).view(findLookAlikes)]),
  "imitates(text, genuine)": (text, genuine) => {
    const [a, b] = [textOf(text).toLowerCase(), textOf(genuine).toLowerCase()];
    return a !== b && outlineOf(textOf(text)) === outlineOf(textOf(genuine));
  },
});
