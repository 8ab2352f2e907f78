/**
 * A glyph is visible if it is large enough to read and makes a difference to the page. At three points inside it we
 * work out the page's colour with and without it, from all that is painted under and over it. One test thus covers
 * white on white, transparency, clipping and a box drawn on top, and leaves white on a dark banner visible.
 */
import { PdfError } from "./error.ts";
import { apply, type Box, determinant, isInBox, type Point, type Shape } from "./geometry.ts";
import { type Colour, overlay } from "./ink.ts";
import type { Brush, Glyph, Paint, Scene } from "./scene.ts";

/** In points, on a page of ordinary size. */
const SMALLEST_HEIGHT = 3;
const SMALLEST_WIDTH = 1.5;
/** The shorter side of A3. A larger page is shown shrunk, so its letters must be larger. */
const ORDINARY_SIDE = 842;
const LARGEST_SHRINK = 4;
/** On a scale of 0 to 1. #eee on white is hidden, and #ddd is not. */
const LEAST_CONTRAST = 0.1;
/** No two share a row or a column, so that a rule or a strike-through meets at most one. */
const SAMPLES: readonly Point[] = [
  [0.25, 0.1],
  [0.5, 0.3],
  [0.75, 0.5],
];
const PAPER: Colour = [1, 1, 1, 1];
const GRID = 24;
const MOST_STEPS = 100_000_000;

export function visibleGlyphs(scene: Scene): Set<Glyph> {
  const page = new Page(scene);
  return new Set(scene.glyphs.filter((glyph) => page.isLegible(glyph) && page.shows(glyph)));
}

class Page {
  private readonly view: Box;
  /** For each cell of a grid over the page, the paints that reach into it, with their layers. */
  private readonly cells: [number, Paint][][] = Array.from({ length: GRID * GRID }, () => []);
  private steps = 0;

  constructor({ view, paints }: Scene) {
    this.view = view;
    for (const entry of paints.entries()) {
      const [left, bottom, right, top] = entry[1].shape.box;
      const [[firstColumn, firstRow], [lastColumn, lastRow]] = [this.cellAt([left, bottom]), this.cellAt([right, top])];
      for (let row = firstRow; row <= lastRow; row++) {
        for (let column = firstColumn; column <= lastColumn; column++) this.cells[row * GRID + column]?.push(entry);
        this.spend(10 * (lastColumn - firstColumn + 1));
      }
    }
  }

  isLegible({ placement }: Glyph): boolean {
    const side = Math.min(this.view[2] - this.view[0], this.view[3] - this.view[1]);
    const shrink = Math.min(LARGEST_SHRINK, Math.max(1, side / ORDINARY_SIDE));
    const width = Math.hypot(placement[0], placement[1]);
    return width >= SMALLEST_WIDTH * shrink && Math.abs(determinant(placement)) / width >= SMALLEST_HEIGHT * shrink;
  }

  shows(glyph: Glyph): boolean {
    const seen = SAMPLES.filter(([x, y]) => this.showsAt(glyph, apply(glyph.placement, x * glyph.width, y)));
    return seen.length * 2 > SAMPLES.length;
  }

  private showsAt({ brushes, layer }: Glyph, point: Point): boolean {
    if (!isInBox(this.view, point)) return false;
    const [column, row] = this.cellAt(point);
    const here = this.cells[row * GRID + column]?.filter(([, { shape }]) => this.covers(shape, point)) ?? [];
    const lay = (colour: Colour, brush: Brush): Colour => this.lay(colour, brush, point);
    const under = here.reduce((colour, [at, { brush }]) => (at < layer ? lay(colour, brush) : colour), PAPER);
    const finish = (start: Colour): Colour =>
      here.reduce((colour, [at, { brush }]) => (at < layer ? colour : lay(colour, brush)), start);
    return brushes.some((brush) => contrast(finish(lay(under, brush)), finish(under)) >= LEAST_CONTRAST);
  }

  private lay(below: Colour, brush: Brush, point: Point): Colour {
    for (let { clip } = brush; clip; clip = clip.outer) if (!this.covers(clip.shape, point)) return below;
    return overlay(below, brush.ink(point), brush.opacity, brush.blend);
  }

  private covers(shape: Shape, point: Point): boolean {
    const isNear = isInBox(shape.box, point);
    this.spend(isNear ? shape.cost : 1);
    return isNear && shape.contains(point);
  }

  private cellAt([x, y]: Point): [number, number] {
    const [left, bottom, right, top] = this.view;
    const index = (share: number): number => Math.max(0, Math.min(GRID - 1, Math.floor(share * GRID)));
    return [index((x - left) / (right - left)), index((y - bottom) / (top - bottom))];
  }

  private spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MOST_STEPS) throw new PdfError("too-complex");
  }
}

/** The channels are weighted as the eye weights them, so pale yellow on white counts for little. */
function contrast(a: Colour, b: Colour): number {
  return 0.3 * Math.abs(a[0] - b[0]) + 0.59 * Math.abs(a[1] - b[1]) + 0.11 * Math.abs(a[2] - b[2]);
}
