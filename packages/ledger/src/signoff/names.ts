/** One spelling for all the ways to type a name or a role: spaces, letter case, Unicode forms and invisible characters. */
export function foldName(name: string): string {
  const visible = name.normalize("NFKC").replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  return visible.toLowerCase().toUpperCase().toLowerCase().normalize("NFKC").replace(/\s+/g, " ").trim();
}

export function isSameName(a: string, b: string): boolean {
  return foldName(a) === foldName(b);
}

/** `roles` without one of each of `taken`. A role that is asked for twice needs two people. */
export function withoutRoles(roles: readonly string[], taken: readonly string[]): string[] {
  const left = [...roles];
  for (const role of taken) {
    const index = left.findIndex((other) => isSameName(other, role));
    if (index >= 0) left.splice(index, 1);
  }
  return left;
}
