import { str } from "../../text/repr.ts";
import { findDates, type WrittenDate } from "./dates.ts";
import { findFigures, findNumbers } from "./numbers.ts";
import { hasQuote } from "./text.ts";

/** A link, an email address or a bare host name, once the punctuation around it is gone. */
const ADDRESS = /:\/\/|[\p{L}\p{N}]@[\p{L}\p{N}]|[\p{L}\p{N}]\.\p{L}{2}/u;
const WORD = /[\p{L}\p{N}](?:[^\s<>"()[\]]*[\p{L}\p{N}])?/gu;

/** The addresses, dates and figures of a text that no source has, as the text writes them. */
export function findUnsupported(text: string, sources: readonly string[]): string[] {
  const knownAddresses = new Set(sources.flatMap(addressesIn).map((address) => address.toLowerCase()));
  const addresses = addressesIn(text).filter((address) => !knownAddresses.has(address.toLowerCase()));

  const prose = withoutAddresses(text);
  const dates = findDates(prose, undefined);
  const knownDates = new Set(sources.flatMap((source) => findDates(source, undefined)).flatMap(namesOf));
  const days = dates.filter((date) => !namesOf(date).some((name) => knownDates.has(name))).map((date) => date.text);

  const knownNumbers = sources.flatMap((source) => findNumbers(source, undefined));
  const figures = findFigures(without(prose, dates), undefined).filter(({ text: written, number }) =>
    number ? !knownNumbers.some((known) => known.equals(number)) : !sources.some((source) => hasQuote(written, source)),
  );
  return [...new Set([...addresses, ...days, ...figures.map((figure) => figure.text)])];
}

function addressesIn(text: string): string[] {
  return (text.match(WORD) ?? []).filter((word) => ADDRESS.test(word));
}

function withoutAddresses(text: string): string {
  return text.replace(WORD, (word) => (ADDRESS.test(word) ? "|" : word));
}

function without(text: string, dates: readonly WrittenDate[]): string {
  return [...new Set(dates.map((date) => date.text))]
    .sort((a, b) => b.length - a.length)
    .reduce((rest, date) => rest.replaceAll(date, "|"), text);
}

/** A date that could be either of two days matches only its own spelling. */
function namesOf({ text, meanings }: WrittenDate): string[] {
  return meanings.length === 1 ? [text, ...meanings.map((day) => str(day))] : [text];
}
