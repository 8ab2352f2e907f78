import { compose, IDENTITY, type Matrix } from "./geometry.ts";
import type { Brush, Glyph } from "./scene.ts";

/** What pdf.js knows of a font. */
export interface Font {
  fontMatrix?: Matrix;
  vertical?: boolean;
  isType3Font?: boolean;
}

/** A glyph, or a step back in thousandths of an em. */
export type Shown = { unicode: string; width: number; isSpace: boolean } | number;

/** The text parameters of the graphics state. */
export interface TextStyle {
  font: Font;
  size: number;
  charSpacing: number;
  wordSpacing: number;
  stretch: number;
  leading: number;
  rise: number;
  mode: number;
}

const QUARTER_TURN: Matrix = [0, -1, 1, 0, 0, 0];

/** Follows the text position, and places each glyph. */
export class Pen {
  readonly glyphs: Glyph[] = [];
  private line = IDENTITY;
  private position = IDENTITY;
  private followsSpace = false;

  start(matrix: Matrix): void {
    this.line = matrix;
    this.position = matrix;
  }

  newLine(x: number, y: number): void {
    this.start(compose(this.line, [1, 0, 0, 1, x, y]));
  }

  write(shown: Shown[], style: TextStyle, transform: Matrix, brushes: Brush[], layer: number): void {
    const { font, size, stretch } = style;
    const unit = font.fontMatrix?.[0] ?? 0.001;
    const em = font.isType3Font ? type3Em(shown, unit) : 1;
    const upright: Matrix = [size * em * stretch, 0, 0, size * em, 0, style.rise];
    const scale = font.vertical ? compose(upright, QUARTER_TURN) : upright;
    for (const item of shown) {
      if (typeof item === "number") {
        this.move(style, ((font.vertical ? item : -item) / 1000) * size);
        continue;
      }
      const width = font.vertical ? 1 : item.width * unit;
      const step = width * size + style.charSpacing + (item.isSpace ? style.wordSpacing : 0);
      const isBlank = /^[\s\p{Cc}]+$/u.test(item.unicode);
      if (!isBlank) {
        const placement = compose(compose(transform, this.position), scale);
        const advance = (width + Math.min(style.charSpacing / size, 0.5)) / em;
        this.glyphs.push({
          text: item.unicode,
          placement,
          width: width / em,
          advance,
          followsSpace: this.followsSpace,
          brushes,
          layer,
        });
      }
      this.followsSpace = isBlank;
      this.move(style, step);
    }
  }

  private move({ font, stretch }: TextStyle, step: number): void {
    this.position = compose(this.position, font.vertical ? [1, 0, 0, 1, 0, -step] : [1, 0, 0, 1, step * stretch, 0]);
  }
}

/** A Type 3 font may use any unit. Where its widths show that the unit is not the em, the em is judged from them. */
function type3Em(shown: Shown[], unit: number): number {
  const widest = shown.reduce<number>(
    (most, item) => Math.max(most, typeof item === "number" ? 0 : Math.abs(item.width * unit)),
    0,
  );
  return widest > 3 || (widest > 0 && widest < 0.1) ? widest * 1.5 : 1;
}
