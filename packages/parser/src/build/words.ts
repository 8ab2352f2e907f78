const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

/** Python's reserved words. None of Shio's own is among them. */
export function isKeyword(word: string): boolean {
  return KEYWORDS.has(word);
}

export function toIdentifier(word: string): string {
  return /^\w+$/.test(word) ? word : word.normalize("NFKC");
}
