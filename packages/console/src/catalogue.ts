import { isUrl, type StoreReader } from "@shio/ledger";
import { FolderReader, withReader } from "@shio/ledger/node";

const FILE = /"file":\s*"(\w+-\d{8}-\d{6}-[0-9a-f]{32})\.json"/;

/** The name of every record, oldest first. A name holds the agent, the date and the id, so a search reads no file. */
export class Catalogue {
  private readonly names: string[] = [];
  private seen = 0;
  private updating: Promise<void> = Promise.resolve();
  /** A folder's reader remembers where it stopped. A database is read through a new snapshot each time. */
  private readonly folder: StoreReader | undefined;

  constructor(private readonly place: string) {
    this.folder = isUrl(place) ? undefined : new FolderReader(place);
  }

  /** The ids of up to `limit` records below `before` whose names hold every word, newest first. */
  async search(query: string, before: number | null, limit: number): Promise<{ ids: string[]; next: number | null }> {
    this.updating = this.updating
      .catch(() => undefined)
      .then(() => (this.folder ? this.update(this.folder) : withReader(this.place, (store) => this.update(store))));
    await this.updating;
    const words = query
      .toLowerCase()
      .split(/\s+/)
      .filter(Boolean)
      .map((word) => word.replace(/^(\d{4})-(\d\d)-?/, "-$1$2"));
    const ids: string[] = [];
    for (let at = Math.min(before ?? Infinity, this.names.length) - 1; at >= 0; at--) {
      const name = this.names[at] ?? "";
      if (!words.every((word) => name.includes(word))) continue;
      if (ids.length === limit) return { ids, next: at + 1 };
      ids.push(name.slice(-32));
    }
    return { ids, next: null };
  }

  private async update(store: StoreReader): Promise<void> {
    for await (const lines of store.entries(this.seen)) {
      // A slice of a line would keep the whole chunk of the ledger in memory, and a copy does not.
      const found = lines
        .flatMap((line) => FILE.exec(line)?.[1] ?? [])
        .join(" ")
        .toLowerCase();
      for (const name of found === "" ? [] : found.split(" ")) this.names.push(name);
      this.seen += lines.length;
    }
  }
}
