import { RECORD_NAME, toStamp } from "../../record/names.ts";
import { listNames } from "./files.ts";

/** `<id>.json` */
const ENDING = 37;

/**
 * The names of a folder's records, by time and then by id.
 * They wait as one run of bytes, since for a million strings the collector would take ten times that room.
 */
export function* oldestFirst(folder: string): Generator<string> {
  const { bytes, bounds, stamps } = packNames(folder);
  const endOf = (index: number): number => bounds[index + 1] ?? 0;
  const order = Uint32Array.from(stamps.keys()).sort(
    (a, b) =>
      (stamps[a] ?? 0) - (stamps[b] ?? 0) ||
      bytes.compare(bytes, endOf(b) - ENDING, endOf(b), endOf(a) - ENDING, endOf(a)),
  );
  for (const index of order) yield bytes.toString("latin1", bounds[index], endOf(index));
}

function packNames(folder: string): { bytes: Buffer; bounds: number[]; stamps: number[] } {
  const chunks: Buffer[] = [];
  const [bounds, stamps]: [number[], number[]] = [[0], []];
  for (const names of listNames(folder)) {
    const records = names.filter((name) => RECORD_NAME.test(name));
    chunks.push(Buffer.from(records.join(""), "latin1"));
    for (const name of records) {
      bounds.push((bounds.at(-1) ?? 0) + name.length);
      stamps.push(toStamp(name));
    }
  }
  return { bytes: Buffer.concat(chunks), bounds, stamps };
}
