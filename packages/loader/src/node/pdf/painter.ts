import { PdfError } from "./error.ts";
import {
  type Box,
  compose,
  determinant,
  filled,
  IDENTITY,
  type Matrix,
  rectangle,
  type Shape,
  stroked,
  toOutlines,
} from "./geometry.ts";
import { type Bitmap, gradientInk, type Ink, imageInk, NO_INK, type Shading, solidInk } from "./ink.ts";
import { type Font, Pen, type Shown, type TextStyle } from "./pen.ts";
import type { Brush, Clip, Paint, Scene } from "./scene.ts";

/** What operators refer to by number or name. */
export interface Resources {
  operatorName(code: number): string;
  /** A font, an image or a gradient. */
  get<T>(id: string): T | null;
  isLayerShown(layer: unknown): boolean;
}

interface State extends TextStyle {
  transform: Matrix;
  /** Patterns are placed relative to the enclosing form. */
  patternBase: Matrix;
  clip: Clip | null;
  fill: Ink;
  stroke: Ink;
  fillOpacity: number;
  strokeOpacity: number;
  groupOpacity: number;
  blend: string;
  lineWidth: number;
  /** Under a soft mask we cannot tell how much shows. */
  isMasked: boolean;
}

const UNIT_SQUARE: Box = [0, 0, 1, 1];
const BLACK = solidInk("#000000");
/** Thinner lines can neither hide a letter nor be its background. */
const THICK_LINE = 3;

const INITIAL: State = {
  transform: IDENTITY,
  patternBase: IDENTITY,
  clip: null,
  fill: BLACK,
  stroke: BLACK,
  fillOpacity: 1,
  strokeOpacity: 1,
  groupOpacity: 1,
  blend: "source-over",
  lineWidth: 1,
  isMasked: false,
  font: {},
  size: 0,
  charSpacing: 0,
  wordSpacing: 0,
  stretch: 1,
  leading: 0,
  rise: 0,
  mode: 0,
};

/** Plays a page's operators, and notes what each would draw instead of drawing it. */
export class Painter {
  private state = { ...INITIAL };
  private readonly saved: State[] = [];
  /** For each open section of marked content, whether it is shown. */
  private readonly sections: boolean[] = [];
  private readonly pen = new Pen();
  private readonly paints: Paint[] = [];
  private pendingClip: { evenOdd: boolean } | null = null;
  private hasImages = false;

  /** By pdf.js's names, with the arguments that it gives. No other operator bears on text or on what is around it. */
  private readonly operators: Record<string, (...args: never[]) => void> = {
    save: () => this.save(),
    restore: () => this.restore(),
    transform: (...matrix: Matrix) => this.transform(matrix),
    setLineWidth: (lineWidth: number) => this.set({ lineWidth }),
    setGState: (entries: [string, never][]) => {
      for (const [key, value] of entries) this.parameters[key]?.(value);
    },
    setFillRGBColor: (hex: string) => this.set({ fill: solidInk(hex) }),
    setStrokeRGBColor: (hex: string) => this.set({ stroke: solidInk(hex) }),
    setFillTransparent: () => this.set({ fill: NO_INK }),
    setStrokeTransparent: () => this.set({ stroke: NO_INK }),
    setFillColorN: (kind: string, id: string, matrix: Matrix | null) =>
      this.set({ fill: this.pattern(kind, id, matrix) }),
    setStrokeColorN: (kind: string, id: string, matrix: Matrix | null) =>
      this.set({ stroke: this.pattern(kind, id, matrix) }),
    clip: () => {
      this.pendingClip = { evenOdd: false };
    },
    eoClip: () => {
      this.pendingClip = { evenOdd: true };
    },
    constructPath: (code: number, [path]: [Float32Array | null]) =>
      this.path(this.resources.operatorName(code), path ?? []),
    shadingFill: (id: string) =>
      this.paint(rectangle(this.view, IDENTITY), gradientInk(this.resources.get<Shading>(id), this.state.transform)),
    paintImageXObject: (id: string) => this.image(this.resources.get<Bitmap>(id)),
    paintInlineImageXObject: (bitmap: Bitmap) => this.image(bitmap),
    paintImageMaskXObject: () => this.image(null),
    paintSolidColorImageMask: () => this.paint(rectangle(UNIT_SQUARE, this.state.transform), this.state.fill),
    paintFormXObjectBegin: (matrix: Matrix | null, box: Box | null) => this.beginForm(matrix, box),
    paintFormXObjectEnd: () => this.restore(),
    beginGroup: (group: { matrix: Matrix | null; bbox: Box | null; smask: unknown }) => this.beginGroup(group),
    endGroup: () => this.restore(),
    beginAnnotation: (_: string, box: Box | null, placement: Matrix, matrix: Matrix) => {
      this.state = { ...INITIAL };
      this.beginForm(null, box);
      this.transform(compose(placement, matrix));
    },
    endAnnotation: () => this.restore(),
    beginMarkedContent: () => this.beginSection(true),
    beginMarkedContentProps: (tag: string, layer: unknown) =>
      this.beginSection(tag !== "OC" || this.resources.isLayerShown(layer)),
    endMarkedContent: () => this.sections.pop(),
    beginText: () => this.pen.start(IDENTITY),
    setTextMatrix: (matrix: Matrix) => this.pen.start(matrix),
    moveText: (x: number, y: number) => this.pen.newLine(x, y),
    setLeadingMoveText: (x: number, y: number) => {
      this.set({ leading: -y });
      this.pen.newLine(x, y);
    },
    nextLine: () => this.pen.newLine(0, -this.state.leading),
    setFont: (id: string, size: number) => this.setFont(id, size),
    setCharSpacing: (charSpacing: number) => this.set({ charSpacing }),
    setWordSpacing: (wordSpacing: number) => this.set({ wordSpacing }),
    setHScale: (percent: number) => this.set({ stretch: percent / 100 }),
    setLeading: (leading: number) => this.set({ leading }),
    setTextRise: (rise: number) => this.set({ rise }),
    setTextRenderingMode: (mode: number) => this.set({ mode }),
    showText: (shown: Shown[]) => this.text(shown),
  };

  private readonly parameters: Record<string, (value: never) => void> = {
    ca: (fillOpacity: number) => this.set({ fillOpacity }),
    CA: (strokeOpacity: number) => this.set({ strokeOpacity }),
    BM: (blend: string) => this.set({ blend }),
    LW: (lineWidth: number) => this.set({ lineWidth }),
    SMask: (isMasked: boolean) => this.set({ isMasked }),
    Font: ([id, size]: [string, number]) => this.setFont(id, size),
  };

  constructor(
    private readonly view: Box,
    private readonly resources: Resources,
  ) {}

  play(codes: number[], args: (never[] | null)[]): Scene {
    for (const [i, code] of codes.entries()) this.operators[this.resources.operatorName(code)]?.(...(args[i] ?? []));
    return { view: this.view, paints: this.paints, glyphs: this.pen.glyphs, hasImages: this.hasImages };
  }

  private set(changes: Partial<State>): void {
    Object.assign(this.state, changes);
  }

  private save(): void {
    this.saved.push({ ...this.state });
  }

  private restore(): void {
    this.state = this.saved.pop() ?? this.state;
  }

  private transform(matrix: Matrix): void {
    this.set({ transform: compose(this.state.transform, matrix) });
  }

  private clipTo(shape: Shape): void {
    this.set({ clip: { shape, outer: this.state.clip } });
  }

  private beginForm(matrix: Matrix | null, box: Box | null): void {
    this.save();
    this.transform(matrix ?? IDENTITY);
    this.set({ patternBase: this.state.transform });
    if (box) this.clipTo(rectangle(box, this.state.transform));
  }

  /** A group is faded as a whole. One that defines a soft mask is never itself seen. */
  private beginGroup({ matrix, bbox, smask }: { matrix: Matrix | null; bbox: Box | null; smask: unknown }): void {
    const { groupOpacity, fillOpacity, isMasked, transform } = this.state;
    this.save();
    this.set({ groupOpacity: smask || isMasked ? 0 : groupOpacity * fillOpacity, fillOpacity: 1, strokeOpacity: 1 });
    if (bbox) this.clipTo(rectangle(bbox, compose(transform, matrix ?? IDENTITY)));
  }

  private beginSection(isShown: boolean): void {
    this.sections.push(isShown && this.sections.at(-1) !== false);
  }

  private pattern(kind: string, id: string, matrix: Matrix | null): Ink {
    if (kind !== "Shading") return NO_INK;
    return gradientInk(this.resources.get<Shading>(id), compose(this.state.patternBase, matrix ?? IDENTITY));
  }

  private path(operator: string, path: ArrayLike<number>): void {
    const { transform, fill, stroke, strokeOpacity, lineWidth } = this.state;
    const outlines = toOutlines(path, transform);
    const width = lineWidth * Math.sqrt(Math.abs(determinant(transform)));
    if (/fill/i.test(operator)) this.paint(filled(outlines, /eofill/i.test(operator)), fill);
    if (/stroke/i.test(operator) && width >= THICK_LINE) this.paint(stroked(outlines, width), stroke, strokeOpacity);
    if (this.pendingClip) this.clipTo(filled(outlines, this.pendingClip.evenOdd));
    this.pendingClip = null;
  }

  private image(bitmap: Bitmap | null): void {
    this.hasImages = true;
    this.paint(rectangle(UNIT_SQUARE, this.state.transform), imageInk(bitmap, this.state.transform));
  }

  private paint(shape: Shape, ink: Ink, opacity = this.state.fillOpacity): void {
    this.paints.push({ shape, brush: this.brush(ink, opacity) });
  }

  private brush(ink: Ink, opacity: number): Brush {
    const { groupOpacity, isMasked, blend, clip } = this.state;
    return { ink, opacity: isMasked || this.sections.at(-1) === false ? 0 : opacity * groupOpacity, blend, clip };
  }

  private setFont(id: string, size: number): void {
    const font = this.resources.get<Font | string>(id);
    // In place of a font that it could not load, pdf.js keeps the reason, and then drops the text.
    if (typeof font === "string") throw new PdfError("font", { cause: font });
    this.set({ font: font ?? {}, size });
  }

  /** The low two bits of the mode choose fill, outline, both or neither. */
  private text(shown: Shown[]): void {
    const { mode, fill, stroke, fillOpacity, strokeOpacity, transform } = this.state;
    const [inside, outline] = [this.brush(fill, fillOpacity), this.brush(stroke, strokeOpacity)];
    const brushes = [[inside], [outline], [inside, outline]][mode & 3] ?? [];
    this.pen.write(shown, this.state, transform, brushes, this.paints.length);
  }
}
