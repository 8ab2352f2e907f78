const ADDRESS = /^[\w!#$&'*+/=?^`{|}~.-]{1,64}@((?:[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?\.)+[a-z][a-z\d-]{0,61}[a-z\d])$/i;

/** The domain of exactly one email address, bare or as `Name <address>`; undefined for anything else. */
export function findDomain(text: string): string | undefined {
  if (text.length > 1000) return undefined;
  const trimmed = text.trim();
  const bracketed = /^(?:"[^"\\@\p{Cc}]*" *|[^"<>@,;:\p{Cc}]*)<([^<>]*)>$/u.exec(trimmed)?.[1];
  return ADDRESS.exec(bracketed ?? trimmed)?.[1]?.toLowerCase();
}

const WORD = /[\p{L}\p{N}]+(?:[-‐‑–./_][\p{L}\p{N}]+)*/gu;

/** Whether an account, order or part number is written whole, however its characters are grouped. */
export function hasIdentifier(identifier: string, source: string): boolean {
  const wanted = bare(identifier);
  const words = Array.from(source.matchAll(WORD), (found) => ({
    text: bare(found[0]),
    followsClosely: /[\p{L}\p{N}][ \u00a0]$/u.test(source.slice(Math.max(0, found.index - 2), found.index)),
  }));
  const isGroup = (at: number): boolean => /\d/.test(words[at]?.text ?? "");
  return words.some((_, first) => {
    let [written, end] = ["", first];
    while (
      written.length < wanted.length &&
      wanted.startsWith(written) &&
      (end === first || words[end]?.followsClosely)
    )
      written += words[end++]?.text;
    // Groups that have another group beside them are part of a longer number.
    const goesOn = (words[first]?.followsClosely && isGroup(first - 1)) || (words[end]?.followsClosely && isGroup(end));
    return wanted !== "" && written === wanted && !(end - first > 1 && goesOn);
  });
}

function bare(text: string): string {
  return text.replace(/[\s‐‑–./_-]/g, "").toUpperCase();
}

/** The countries of the IBAN registry, by the length of their numbers. */
const countriesByLength: Record<number, string> = {
  15: "NO",
  16: "BE",
  18: "DK FI FK FO GL NL SD",
  19: "MK SI",
  20: "AT BA EE KZ LT LU MN XK",
  21: "CH HR LI LV",
  22: "BG BH CR DE GB GE IE ME RS VA",
  23: "AE GI IL IQ OM SO TL",
  24: "AD CZ ES MD PK RO SA SE SK TN VG",
  25: "LY PT ST",
  26: "IS TR",
  27: "BI DJ FR GR IT MC MR SM",
  28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
  29: "BR EG PS QA UA",
  30: "JO KW MU YE",
  31: "MT SC",
  32: "LC",
  33: "RU",
};

export function isValidIban(text: string): boolean {
  const iban = text.replace(/[\s-]/g, "");
  if (!/^[a-z]{2}(?!0[01]|99)\d\d[a-z\d]+$/i.test(iban)) return false;
  if (!countriesByLength[iban.length]?.includes(iban.slice(0, 2).toUpperCase())) return false;
  const digits = Array.from(iban.slice(4) + iban.slice(0, 4), (character) => Number.parseInt(character, 36));
  return BigInt(digits.join("")) % 97n === 1n;
}

/** Luhn's checksum, on 12 to 19 digits. */
export function isValidCard(text: string): boolean {
  const number = text.replace(/[\s-]/g, "");
  if (!/^(?!0+$)\d{12,19}$/.test(number)) return false;
  const weighted = Array.from(number, Number)
    .reverse()
    .map((digit, at) => (at % 2 === 0 ? digit : 2 * digit - (digit > 4 ? 9 : 0)));
  return weighted.reduce((a, b) => a + b) % 10 === 0;
}
