import { type Point, unapply } from "./geometry.ts";
import type { Glyph } from "./scene.ts";

/** In ems. */
const WORD_GAP = 0.17;
const LINE_GAP = 0.6;

const LIGATURES = /[\uFB00-\uFDFF\uFE70-\uFEFC]/g;
const RIGHT_TO_LEFT = /(?![\p{N}])[\p{Script=Hebrew}\p{Script=Arabic}]/u;

/** The glyphs as text, in the order that they are drawn, with spaces and line ends where their places call for them. */
export function toText(glyphs: Glyph[]): string {
  const lines: Glyph[][] = [];
  for (const [i, glyph] of glyphs.entries()) {
    const previous = glyphs[i - 1];
    if (!previous || Math.abs(offset(previous, glyph)[1]) > LINE_GAP) lines.push([]);
    lines.at(-1)?.push(glyph);
  }
  const text = lines.map(toLine).join("\n");
  return text.replace(LIGATURES, (ligature) => ligature.normalize("NFKC"));
}

function toLine(line: Glyph[]): string {
  const [first] = line;
  const text = withSpaces(line, true).join("");
  if (!first || !RIGHT_TO_LEFT.test(text)) return text;
  const fromLeft = line.toSorted((a, b) => offset(first, a)[0] - offset(first, b)[0]);
  return toReadingOrder(withSpaces(fromLeft, false)).join("");
}

/** The spaces that were drawn count only while the glyphs are in the order of drawing. */
function withSpaces(line: Glyph[], isDrawnOrder: boolean): string[] {
  const pieces: string[] = [];
  for (const [i, glyph] of line.entries()) {
    const previous = line[i - 1];
    if (previous && ((isDrawnOrder && glyph.followsSpace) || isApart(previous, glyph))) pieces.push(" ");
    pieces.push(glyph.text);
  }
  return pieces;
}

function isApart(previous: Glyph, glyph: Glyph): boolean {
  const [x] = offset(previous, glyph);
  return x - previous.advance > WORD_GAP || x < -1;
}

/** Where `glyph` starts, in ems from the start of `origin`. */
function offset(origin: Glyph, glyph: Glyph): Point {
  return unapply(origin.placement, [glyph.placement[4], glyph.placement[5]]);
}

/**
 * Takes a line from left to right. Each run of Hebrew or Arabic is reversed, and so is the order of the runs in a
 * line that is mostly such text.
 */
function toReadingOrder(line: string[]): string[] {
  if (!RIGHT_TO_LEFT.test(line.join(""))) return line;
  const directions = line
    .map((text) => (RIGHT_TO_LEFT.test(text) ? "R" : /[\p{L}\p{N}]/u.test(text) ? "L" : " "))
    .join("");
  const isMostlyRight = directions.split("R").length > line.filter((text) => /\p{L}/u.test(text)).length / 2;
  const ordered = [...line];
  for (const { 0: run, index } of directions.matchAll(isMostlyRight ? /L(?: *L)*/g : /R(?: *R)*/g)) {
    for (const [i, text] of line
      .slice(index, index + run.length)
      .reverse()
      .entries())
      ordered[index + i] = text;
  }
  return isMostlyRight ? ordered.reverse() : ordered;
}
