// Browsers hand over a dropped folder in two ways. Chromium gives a page that was opened from a disk only handles, and
// Firefox and Safari have only entries.

type Dropped = [path: string, file: File][];

declare global {
  interface DataTransferItem {
    getAsFileSystemHandle(): Promise<FileSystemHandle>;
  }
}

/** Handles leave out, without a word, any file whose name Chromium thinks unsafe. */
export const DROPS_ARE_WHOLE = !(
  location.protocol === "file:" && "getAsFileSystemHandle" in DataTransferItem.prototype
);

/** The files under what was dropped, by their path from there. */
export function filesOf(items: readonly DataTransferItem[]): Promise<Dropped> {
  return gather(items, async (item) =>
    DROPS_ARE_WHOLE ? ofEntry(item.webkitGetAsEntry()) : ofHandle(await item.getAsFileSystemHandle(), ""),
  );
}

async function ofHandle(handle: FileSystemHandle, folder: string): Promise<Dropped> {
  if (handle instanceof FileSystemFileHandle) return [[folder + handle.name, await handle.getFile()]];
  const inside: FileSystemHandle[] = [];
  if (handle instanceof FileSystemDirectoryHandle) for await (const child of handle.values()) inside.push(child);
  return gather(inside, (child) => ofHandle(child, `${folder}${handle.name}/`));
}

async function ofEntry(entry: FileSystemEntry | null): Promise<Dropped> {
  if (!entry) return [];
  if (isFolder(entry)) return gather(await listed(entry), ofEntry);
  // An entry that is no folder is a file.
  const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
  return [[entry.fullPath.slice(1), file]];
}

function isFolder(entry: FileSystemEntry): entry is FileSystemDirectoryEntry {
  return entry.isDirectory;
}

/** A folder's entries come a batch at a time. */
async function listed(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const batches: FileSystemEntry[][] = [];
  while (batches.at(-1)?.length !== 0)
    batches.push(await new Promise((resolve, reject) => reader.readEntries(resolve, reject)));
  return batches.flat();
}

async function gather<Place>(places: readonly Place[], read: (place: Place) => Promise<Dropped>): Promise<Dropped> {
  return (await Promise.all(places.map(read))).flat();
}
