// Email addresses, links and account numbers: which ones a text holds, and when two are the same.

import tlds from "tlds" with { type: "json" };

export type AddressKind = "email" | "url" | "iban";

export interface Address {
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

const IBANS = /\b[A-Za-z]{2}\d\d[A-Z\d]{10,30}\b|\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?\b/g;
/** What a link in prose, Markdown or HTML cannot run across. */
const BETWEEN_WORDS = /[\s<>()[\]{}"“”‘’`|]+/;
const OPENING = "'*_,;:";
const CLOSING = "'*_,;:.!?";
const SCHEME = /[a-z]:\/\/|^\/\/.|^www\.|^(?:data|javascript):./i;
const NUMBERED_HOST = /\b\d{1,3}(?:\.\d{1,3}){3}[:/]/;
const ENDINGS = /[\p{L}\d][.。](\p{L}{2,})(?![\p{L}\d]|\.[\p{L}\d])/gu;
const LIST_MARK = /^\d+\.(?=https?:\/\/)/;
/** The next sentence, typed with no space before it. */
const RUN_ON = /(?<=[a-z])\.([A-Z][a-z]+)$/;

/** Undefined unless the whole value is one address of that kind. */
export function addressKey(kind: AddressKind, value: string): string | undefined {
  const text = value.trim();
  if (kind === "iban") {
    const compact = text.replaceAll(" ", "");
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
  const found = Array.from(text.matchAll(IBANS), ([written]) => toAddress("iban", written));
  for (const word of text.split(BETWEEN_WORDS)) {
    if (!/[.:。]/.test(word)) continue;
    for (const written of partsOf(trimmed(word))) {
      if (isEmail(written)) found.push(toAddress("email", written));
      else if (isLink(written)) found.push(toAddress("url", written));
    }
  }
  return found;
}

/** `a@b.com,c@d.com` is two addresses, but a link may hold a comma. */
function partsOf(word: string): string[] {
  const parts = word.split(/[,;]/);
  return parts.every(isEmail) ? parts : [word];
}

function isEmail(word: string): boolean {
  return !word.includes("/") && EMAIL.test(word);
}

function isLink(word: string): boolean {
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
