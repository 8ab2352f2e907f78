import { str } from "../../text/repr.ts";
import { findDates, type WrittenDate } from "./dates.ts";
import { type Figure, findFigures } from "./numbers.ts";
import { Passage } from "./passage.ts";

/** A link, an email address or a bare host name, once the punctuation around it is gone. */
const ADDRESS = /:\/\/|[\p{L}\p{N}]@[\p{L}\p{N}]|[\p{L}\p{N}]\.\p{L}{2}/u;
const WORD = /[\p{L}\p{N}](?:[^\s<>"()[\]]*[\p{L}\p{N}])?/gu;

/** The addresses, dates and figures of a text that no source has, as the text writes them. */
export function findUnsupported(text: string, sources: readonly Passage[]): string[] {
  const isIn = (known: (source: Passage) => Set<unknown>, key: unknown): boolean =>
    sources.some((source) => source.view(known).has(key));
  const addresses = addressesIn(text).filter((address) => !isIn(knownAddresses, address.toLowerCase()));

  const prose = withoutAddresses(text);
  const dates = findDates(prose, undefined);
  const days = dates.filter((date) => !namesOf(date).some((name) => isIn(knownDates, name))).map((date) => date.text);

  const figures = findFigures(new Passage(without(prose, dates)), undefined).filter(
    (figure) => !isIn(knownFigures, keyOf(figure)),
  );
  return [...new Set([...addresses, ...days, ...figures.map((figure) => figure.text)])];
}

function knownAddresses({ text }: Passage): Set<string> {
  return new Set(addressesIn(text).map((address) => address.toLowerCase()));
}

function knownDates({ text }: Passage): Set<string> {
  return new Set(findDates(text, undefined).flatMap(namesOf));
}

function knownFigures(source: Passage): Set<unknown> {
  return new Set(findFigures(source, undefined).map(keyOf));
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
