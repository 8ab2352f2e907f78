import type { Json } from "@shio/ledger";
import type { Classified } from "./draft.ts";
import { LONGEST_VALUE } from "./parts.ts";

const SHORTEST = 7;
const NUMBERS = new RegExp(String.raw`\d(?:[ -]?\d){${SHORTEST - 1},}`, "g");
/** Less than this could be an amount, or a branch that two accounts share. */
const SHARE = 2 / 3;

/** Finds a number that is most of a classified one, such as a phone number less its first digits. The rest is soon guessed. */
export class Stumps {
  /** By each stretch of the shortest length, so that a search costs the same however many there are. */
  private readonly numbers = new Map<string, { digits: string; dataClass: string }[]>();

  constructor(classified: readonly Classified[]) {
    for (const { value, dataClass } of classified) this.add(value, dataClass);
  }

  replace(text: string, replacement: (digits: string, dataClass: string) => string): string {
    if (this.numbers.size === 0) return text;
    return text.replace(NUMBERS, (written) => {
      const stump = written.replace(/\D/g, "");
      const found = this.numbers
        .get(stump.slice(0, SHORTEST))
        ?.find(({ digits }) => stump.length >= SHARE * digits.length && digits.includes(stump));
      return found ? replacement(stump, found.dataClass) : written;
    });
  }

  /** Only strings count: a tenth of a classified amount is no part of it. */
  private add(value: Json, dataClass: string): void {
    if (typeof value === "object" && value !== null) {
      for (const [key, part] of Object.entries(value)) if (key[0] !== "$") this.add(part, dataClass);
    } else if (typeof value === "string" && value.length <= LONGEST_VALUE) {
      const number = { digits: value.replace(/\D/g, ""), dataClass };
      for (let from = 0; from + SHORTEST <= number.digits.length; from++) {
        const start = number.digits.slice(from, from + SHORTEST);
        const sharing = this.numbers.get(start);
        if (sharing) sharing.push(number);
        else this.numbers.set(start, [number]);
      }
    }
  }
}
