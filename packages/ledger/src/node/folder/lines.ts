import { isCutOff } from "../../store/lines.ts";
import { readRange } from "./files.ts";

const LINE_FEED = 10;
const CHUNK_BYTES = 1 << 17;
const PROBE_BYTES = 2048;

/** Entries of `ledger.jsonl`, and the offset at which each starts. */
export interface Lines {
  texts: string[];
  starts: number[];
  /** Where the next read begins. */
  end: number;
  /** Part of an entry follows, with no line end. */
  cutOff: boolean;
}

/** The whole lines in the next chunk of `start..limit`. */
function readLines(fd: number, start: number, limit: number, chunk = CHUNK_BYTES): Lines {
  const bytes = readRange(fd, start, Math.min(limit, start + chunk));
  if (bytes.length < chunk) return splitLines(bytes, start);
  const whole = bytes.lastIndexOf(LINE_FEED) + 1;
  return whole > 0 ? splitLines(bytes.subarray(0, whole), start) : readLines(fd, start, limit, chunk * 2);
}

export function* streamLines(fd: number, start: number, limit: number): Generator<Lines> {
  for (let at = start; at < limit; ) {
    const lines = readLines(fd, at, limit);
    yield lines;
    if (lines.cutOff || lines.end === at) return;
    at = lines.end;
  }
}

/** Blank lines, a byte order mark and carriage returns are no part of an entry. */
export function splitLines(bytes: Buffer, offset: number): Lines {
  const lines: Lines = { texts: [], starts: [], end: offset + bytes.length, cutOff: false };
  for (let at = 0; at < bytes.length; ) {
    const feed = bytes.indexOf(LINE_FEED, at);
    const text = bytes.toString("utf8", at, feed < 0 ? bytes.length : feed).trim();
    if (feed < 0 && isCutOff(text)) return { ...lines, end: offset + at, cutOff: true };
    if (text !== "") {
      lines.texts.push(text);
      lines.starts.push(offset + at);
    }
    at = feed < 0 ? bytes.length : feed + 1;
  }
  return lines;
}

export function lineAt(fd: number, start: number): string {
  return readLines(fd, start, Number.POSITIVE_INFINITY, PROBE_BYTES).texts[0] ?? "";
}

/** The line that ends at `end`, with its line end if it has one. */
export function lineBefore(fd: number, end: number, probe = PROBE_BYTES): { start: number; raw: string } {
  const from = Math.max(0, end - probe);
  const bytes = readRange(fd, from, end);
  const start = bytes.subarray(0, -1).lastIndexOf(LINE_FEED) + 1;
  if (start === 0 && from > 0) return lineBefore(fd, end, probe * 2);
  return { start: from + start, raw: bytes.toString("utf8", start) };
}
