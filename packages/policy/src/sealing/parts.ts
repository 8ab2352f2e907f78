import type { Classified } from "./draft.ts";
import { scalarsIn, toWords } from "./spelling.ts";

/** A longer value is a document, whose words are those of the language. */
export const LONGEST_VALUE = 80;
const SHORTEST_WORD = 4;
/** The last four digits of a card or a phone number are there to be shown. */
const SHORTEST_DIGITS = 5;
/** Such as REVIEW: the program's own word, whoever shares it. */
const OUTCOME_WORD = /^[A-Z_-]+$/;
/** Such as `account` or `toBank`, as a key: the same. */
const FIELD_NAME = /^\$?[a-z][A-Za-z_]*\d{0,4}$/;

/** Finds what a program cut from a classified value: a first name, or a stretch of an account number. */
export class Parts {
  private readonly classesByPart = new Map<string, Set<string>>();

  constructor(classified: readonly Classified[]) {
    for (const { value, dataClass } of classified) {
      for (const text of scalarsIn(value)) if (text.length <= LONGEST_VALUE) this.add(text, dataClass);
    }
  }

  /** The classes of the values that `text` holds a part of. */
  classesIn(text: string): string[] {
    if (OUTCOME_WORD.test(text)) return [];
    return [...new Set(partsOf(text).flatMap((part) => [...(this.classesByPart.get(part) ?? [])]))].sort();
  }

  isInKey(key: string): boolean {
    return !FIELD_NAME.test(key) && this.classesIn(key).length > 0;
  }

  private add(text: string, dataClass: string): void {
    for (const part of partsOf(text))
      this.classesByPart.set(part, (this.classesByPart.get(part) ?? new Set<string>()).add(dataClass));
  }
}

/** Each long word, and each stretch of digits of the shortest length that tells. */
function partsOf(text: string): string[] {
  const parts: string[] = [];
  for (const word of toWords(text)) {
    if (!/^\d/.test(word)) {
      if (word.length >= SHORTEST_WORD) parts.push(word);
    } else for (let to = SHORTEST_DIGITS; to <= word.length; to++) parts.push(word.slice(to - SHORTEST_DIGITS, to));
  }
  return parts;
}
