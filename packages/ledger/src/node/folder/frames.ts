import { hash } from "node:crypto";
import { isStoredName } from "../../record/names.ts";
import type { Batch } from "../../store/store.ts";
import { readRange } from "./files.ts";

/** A frame opens with the SHA-256 and the length of the rest. */
export const PREFIX_BYTES = 78;
const PREFIX = /^([0-9a-f]{64}) (\d{12})\n$/;

/** One batch in the write-ahead file. */
export interface Frame {
  /** Where its lines belong in `ledger.jsonl`. */
  offset: number;
  lines: Buffer;
  files: { name: string; content: Buffer | null }[];
  rewrites: boolean;
}

type Header = { offset: number; lines: number; files: [string, number | null][]; rewrites: boolean };

export function toFrame({ lines, files, rewrites }: Batch, offset: number): Frame {
  // Entries of one batch may bring the same source.
  const contents = new Map(files.map(({ name, content }) => [name, content]));
  return {
    offset,
    lines: Buffer.from(`${lines.join("\n")}\n`),
    files: Array.from(contents, ([name, content]) => ({
      name,
      content: content === null ? null : Buffer.from(content),
    })),
    rewrites,
  };
}

export function encodeFrame({ offset, lines, files, rewrites }: Frame): Buffer {
  const sizes = files.map(({ name, content }): Header["files"][0] => [name, content?.length ?? null]);
  const header: Header = { offset, lines: lines.length, files: sizes, rewrites };
  const parts: Buffer[] = [Buffer.from(`${" ".repeat(PREFIX_BYTES)}${JSON.stringify(header)}\n`), lines];
  for (const { content } of files) if (content) parts.push(content);
  const bytes = Buffer.concat(parts);
  const rest = bytes.subarray(PREFIX_BYTES);
  bytes.write(`${hash("sha256", rest, "hex")} ${String(rest.length).padStart(12, "0")}\n`, "latin1");
  return bytes;
}

export function prefixOf(frame: Buffer): string {
  return frame.toString("latin1", 0, PREFIX_BYTES);
}

/** The length of a whole frame. */
export function lengthOf(prefix: string): number {
  return PREFIX_BYTES + Number(PREFIX.exec(prefix)?.[2]);
}

/** The whole frames from `start` on. `torn` means that something other than padding follows them. */
export function readFrames(fd: number, start: number, size: number): { frames: Frame[]; end: number; torn: boolean } {
  const frames: Frame[] = [];
  for (let end = start; ; ) {
    const prefix = readRange(fd, end, end + PREFIX_BYTES);
    if (!prefix[0]) return { frames, end, torn: false };
    const [, sha256, length] = PREFIX.exec(prefix.toString("latin1")) ?? [];
    const next = end + PREFIX_BYTES + Number(length);
    const rest = next <= size ? readRange(fd, end + PREFIX_BYTES, next) : undefined;
    const frame = rest && hash("sha256", rest, "hex") === sha256 ? decodeFrame(rest) : undefined;
    if (!frame) return { frames, end, torn: true };
    frames.push(frame);
    end = next;
  }
}

function decodeFrame(bytes: Buffer): Frame | undefined {
  let at = bytes.indexOf("\n") + 1;
  const take = (length: number): Buffer => {
    at += length;
    return bytes.subarray(at - length, at);
  };
  try {
    const header: Header = JSON.parse(bytes.toString("utf8", 0, at));
    const lines = take(header.lines);
    const files = header.files.map(([name, length]) => ({ name, content: length === null ? null : take(length) }));
    const whole = at === bytes.length && Number.isSafeInteger(header.offset) && header.offset >= 0;
    const frame = { offset: header.offset, lines, files, rewrites: header.rewrites };
    return whole && files.every(({ name }) => isStoredName(name)) ? frame : undefined;
  } catch {
    return undefined;
  }
}

/** The frames whose lines `ledger.jsonl` does not yet have. Undefined when it holds something else in their place. */
export function unapplied(frames: Frame[], ledger: number, size: number): Frame[] | undefined {
  const first = frames.findIndex(
    ({ offset, lines }) =>
      offset + lines.length > size || !readRange(ledger, offset, offset + lines.length).equals(lines),
  );
  const offset = frames[first]?.offset;
  if (offset === undefined) return [];
  const pending = frames.slice(first);
  const expected = Buffer.concat(pending.map(({ lines }) => lines));
  const fits =
    offset <= size && size <= offset + expected.length && isPartOf(readRange(ledger, offset, size), expected);
  return fits ? pending : undefined;
}

/** Whether a file is absent or torn. One that was edited is neither. */
export function isLost(found: Buffer | null, whole: Buffer): boolean {
  return !found || (!found.equals(whole) && isPartOf(found, whole));
}

/** Whether `found` is what a crash can leave of `whole`: its start, perhaps with blocks that were never written. */
function isPartOf(found: Buffer, whole: Buffer): boolean {
  return found.length <= whole.length && found.every((byte, index) => byte === whole[index] || byte === 0);
}
