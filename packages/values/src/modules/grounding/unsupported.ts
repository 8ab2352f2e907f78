import { str } from "../../text/repr.ts";
import { findDates, type WrittenDate } from "./dates.ts";
import { type Figure, findFigures } from "./numbers.ts";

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

  const knownFigures = new Set(sources.flatMap((source) => findFigures(source, undefined)).map(keyOf));
  const figures = findFigures(without(prose, dates), undefined).filter((figure) => !knownFigures.has(keyOf(figure)));
  return [...new Set([...addresses, ...days, ...figures.map((figure) => figure.text)])];
}

function addressesIn(text: string): string[] {
  return (text.match(WORD) ?? []).filter((word) => ADDRESS.test(word));
}

function withoutAddresses(text: string): string {
  return text.replace(WORD, (word) => (ADDRESS.test(word) ? "|" : word));
}

function without(text: string, dates: readonly WrittenDate[]): string {
  const ends = [0, ...dates.map((date) => date.start + date.text.length)];
  return ends.map((end, index) => text.slice(end, dates[index]?.start)).join("|");
}

/** A number matches by its value, and any other figure by its spelling. */
function keyOf({ text, number }: Figure): unknown {
  return number ? number.hashKey() : text.toLowerCase();
}

/** A date that could be either of two days matches only its own spelling. */
function namesOf({ text, meanings }: WrittenDate): string[] {
  return meanings.length === 1 ? [text, ...meanings.map((day) => str(day))] : [text];
}
