// Email addresses, links and account numbers: which ones a text holds, and when two are the same.

import tlds from "tlds" with { type: "json" };

type AddressKind = "email" | "url" | "iban";

interface Address {
  kind: AddressKind;
  written: string;
  /** Equal for two spellings of one address. */
  key: string;
}

const TOP_LEVEL = new Set<string>(tlds);

// Only ASCII has a key: folding other letters would make one address of two that a server tells apart.
const EMAIL = /^(?:mailto:)?([\w.!#$%&'*+/=?^`{|}~-]+@[a-z\d-]+(?:\.[a-z\d-]+)+)$/i;
const DISPLAYED = /^[^<>@,;:\r\n]*<([^<>]*)>$/;
const URL = /^(?:https?:\/\/)?([a-z\d-]+(?:\.[a-z\d-]+)+(?::\d+)?)([/?#][^\s\\]*)?$/i;
const IBAN = /^[a-z]{2}\d\d[a-z\d]{10,30}$/i;

const SPACE = String.raw`[ \u00a0\u202f-]`;
const IBAN_SPACING = new RegExp(SPACE, "g");
const GROUP = String.raw`(?:${SPACE}[a-z\d]{4})`;
/** These countries' IBANs end in a full group, so only their length tells them from a number that follows. */
const COUNTRIES_BY_GROUPS = {
  3: "BE",
  4: "AT|BA|EE|KZ|LT|LU|MN|XK",
  5: "AD|CZ|ES|MD|PK|RO|SA|SE|SK|TN|VG",
  6: "AL|AZ|BY|CY|DO|GT|HN|HU|LB|NI|PL|SV",
  7: "LC",
};
const IBAN_SPELLINGS = [
  ...Object.entries(COUNTRIES_BY_GROUPS).map(
    ([count, countries]) => String.raw`(?:${countries})\d\d${GROUP}{${count}}`,
  ),
  String.raw`[a-z]{2}\d\d[a-z\d]{10,30}`,
  // Its last group has a digit, so a word after it is not taken for its end.
  String.raw`[a-z]{2}\d\d${GROUP}{2,7}(?:${SPACE}[a-z\d]{1,3})?(?<=\d[a-z]{0,3})`,
];
const IBANS = new RegExp(String.raw`\b(?:${IBAN_SPELLINGS.join("|")})\b`, "gi");
const DIGEST = /^[a-f]{2}\d\d(?=.*[a-f])[a-f\d]+$/;

/** What a link in prose, Markdown or HTML does not run across. */
const BREAKS = String.raw`\s<>()[\]{}"“”‘’\x60|`;
/** But a path does go on through brackets and bars, as in `/wiki/Go_(game)`, unless it is `<link|label>`. */
const IN_PATH = String.raw`[([{][^${BREAKS}]*[)\]}]?|(?:[)\]}]|\|(?![^<>]{0,200}>))(?=\w)`;
const WORDS = new RegExp(`[^${BREAKS}/]*/[^${BREAKS}]*(?:(?:${IN_PATH})[^${BREAKS}]*)*|[^${BREAKS}]+`, "g");
/** What a renderer or a browser drops, or reads as a point, a colon or a slash. */
const DISGUISES: readonly [RegExp, string][] = [
  [/\p{Default_Ignorable_Code_Point}|\\(?=[.:/])/gu, ""],
  [/[。．｡]|%2e|&(?:#0*46|#x0*2e|period);?/gi, "."],
  [/&(?:#0*58|#x0*3a|colon);?/gi, ":"],
  [/&(?:#0*47|#x0*2f|sol);?/gi, "/"],
];
const OPENING = "'*_,;:";
const CLOSING = "'*_,;:.!?";
const SCHEME = /[a-z]:\/\/|(?:^|=)'?\/\/.|^www\.|(?:^|=)'?(?:data|javascript|https?|ftp):./i;
const NUMBERED_HOST = /\b\d{1,3}(?:\.\d{1,3}){3}[:/]/;
const ENDINGS = /[\p{L}\d]\.(\p{L}{2,})(?![\p{L}\d]|\.[\p{L}\d])/gu;
const LIST_MARK = /^\d+\.(?=https?:\/\/)/;
/** The next sentence, typed with no space before it. */
const RUN_ON = /(?<=[a-z])\.([A-Z][a-z]+)$/;

/** Undefined unless the whole value is one address of that kind. */
export function addressKey(kind: AddressKind, value: string): string | undefined {
  const text = value.trim();
  if (kind === "iban") {
    const compact = text.replace(IBAN_SPACING, "");
    return IBAN.test(compact) ? `iban ${compact.toUpperCase()}` : undefined;
  }
  if (kind === "email") {
    const [, address] = EMAIL.exec(DISPLAYED.exec(text)?.[1] ?? text) ?? [];
    return address && `email ${address.toLowerCase()}`;
  }
  const [, host, path = ""] = URL.exec(text) ?? [];
  return host && `url ${host.toLowerCase()}${path.replace(/\/$/, "")}`;
}

/** Whatever a mail or chat program might make a link of counts as one, even if it has no usual form. */
export function addressesIn(text: string): Address[] {
  const found = (text.match(IBANS) ?? []).filter(isIban).map((written) => toAddress("iban", written));
  for (const word of text.match(WORDS) ?? []) {
    if (!/[.:/%&。．｡]/.test(word)) continue;
    for (const written of partsOf(trimmed(word))) {
      if (isEmail(written)) found.push(toAddress("email", written));
      else if (isLink(written)) found.push(toAddress("url", written));
    }
  }
  return found;
}

/** The addresses of a value such as `ann@acme.com, Bo <bo@acme.com>`, or else the value itself. */
export function recipientsIn(value: string): string[] {
  const parts = value.split(/[,;]/).map((part) => part.trim());
  return parts.length > 1 && !/[\r\n]/.test(value) && parts.every((part) => addressKey("email", part))
    ? parts
    : [value];
}

/** In lower case, words and digests can have the same shape. */
function isIban(written: string): boolean {
  const compact = written.replace(IBAN_SPACING, "");
  if (!IBAN.test(compact) || DIGEST.test(compact)) return false;
  return !/[a-z]/.test(compact.slice(4)) || compact.replace(/\D/g, "").length >= 10;
}

/** `to:a@b.com` and a row such as `Ann,a@b.com,555` hold an address, but a link may hold a comma or a colon. */
function partsOf(word: string): string[] {
  if (!word.includes("@") || /[/?#&]/.test(word) || SCHEME.test(word)) return [word];
  return word.split(/[,;:]/).map((part) => part.replace(/'s$/, ""));
}

/** `evil.com?d=secret@acme.com` is a valid address, and is shown as a link. */
function isEmail(word: string): boolean {
  return !/[/?#]/.test(word) && EMAIL.test(word);
}

function isLink(written: string): boolean {
  const word = DISGUISES.reduce((text, [disguise, plain]) => text.replace(disguise, plain), written);
  if (SCHEME.test(word) || NUMBERED_HOST.test(word)) return true;
  return [...word.matchAll(ENDINGS)].some(([, ending = ""]) => TOP_LEVEL.has(ending.toLowerCase()));
}

function trimmed(word: string): string {
  let [start, end] = [0, word.length];
  while (start < end && OPENING.includes(word.charAt(start))) start++;
  while (start < end && CLOSING.includes(word.charAt(end - 1))) end--;
  const bare = word.slice(start, end).replace(LIST_MARK, "");
  const [runOn, next = ""] = RUN_ON.exec(bare) ?? [];
  return runOn && !bare.includes("/") && !TOP_LEVEL.has(next.toLowerCase()) ? bare.slice(0, -runOn.length) : bare;
}

function toAddress(kind: AddressKind, written: string): Address {
  return { kind, written, key: addressKey(kind, written) ?? `${kind} ${written}` };
}
