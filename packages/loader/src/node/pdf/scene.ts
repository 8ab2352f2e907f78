import type { Box, Matrix, Shape } from "./geometry.ts";
import type { Ink } from "./ink.ts";

/** What a page draws, in the order that it is drawn. */
export interface Scene {
  view: Box;
  paints: Paint[];
  glyphs: Glyph[];
  hasImages: boolean;
}

/** The shapes that confine drawing, innermost first. */
export interface Clip {
  shape: Shape;
  outer: Clip | null;
}

export interface Brush {
  ink: Ink;
  opacity: number;
  blend: string;
  clip: Clip | null;
}

export interface Paint {
  shape: Shape;
  brush: Brush;
}

export interface Glyph {
  text: string;
  /** From the glyph's own space, in which the baseline runs from the origin and the em is 1, to the page. */
  placement: Matrix;
  /** In ems: the glyph itself, and up to where the next would start. */
  width: number;
  advance: number;
  followsSpace: boolean;
  /** Its fill and its outline; none in the invisible rendering modes. */
  brushes: Brush[];
  /** How many paints lie under it. */
  layer: number;
}
