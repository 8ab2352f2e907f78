import { readdirSync } from "node:fs";
import { join } from "node:path";

/** How a ledger names the sources that it keeps, which cannot be compiled where they lie. */
const KEPT = /^[0-9a-f]{64}\.shio$/;

/** The `.shio` files in a folder and below it, sorted. Hidden names and installed packages are passed over. */
export function findPrograms(folder: string): string[] {
  const found = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const { name } = entry;
    if (name.startsWith(".") || name === "node_modules" || KEPT.test(name)) return [];
    if (entry.isDirectory()) return findPrograms(join(folder, name));
    return /\.shio$/i.test(name) ? join(folder, name) : [];
  });
  return found.sort();
}
