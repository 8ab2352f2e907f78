// A place is where records are kept: the path of a folder, or the URL of a database.

const SCHEME = /^\s*["']?(?:[a-z][\w+.:-]+:\/\/|postgres(?:ql)?:\/*)/i;
/** PostgreSQL's other way to name a server, such as `host=db password=…`. */
const SETTINGS = /(?:^|\s)password\s*=/i;

/** Any URL counts, so that a mistyped one is refused and never becomes a folder with a password in its name. */
export function isUrl(place: string): boolean {
  return SCHEME.test(place) || SETTINGS.test(place);
}

/** A place as it may be shown. Of a URL, however malformed, only the server, the database and the ledger remain. */
export function showPlace(place: string): string {
  const scheme = SCHEME.exec(place)?.[0];
  if (!scheme) return SETTINGS.test(place) ? "a list of connection settings" : place;
  const rest = place.slice(scheme.length).replace(/([?&;]\w*(?:password|user)=)[^&]*/gi, "$1");
  const [, server, parameters = ""] = /^(?:.*@)?([^?#;]*)(.*)$/s.exec(rest) ?? [];
  const ledger = /[?&](ledger=[\w.-]+)/.exec(parameters)?.[1];
  return `${scheme}${server}${ledger ? `?${ledger}` : ""}`;
}
