export type Point = readonly [x: number, y: number];
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];
export type Box = readonly [left: number, bottom: number, right: number, top: number];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

/** The transform that applies `inner`, then `outer`. */
export function compose(outer: Matrix, inner: Matrix): Matrix {
  const [a, b, c, d] = outer;
  const [e, f] = apply(outer, inner[4], inner[5]);
  return [
    a * inner[0] + c * inner[1],
    b * inner[0] + d * inner[1],
    a * inner[2] + c * inner[3],
    b * inner[2] + d * inner[3],
    e,
    f,
  ];
}

export function apply(m: Matrix, x: number, y: number): Point {
  return [m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]];
}

export function unapply(m: Matrix, [x, y]: Point): Point {
  const [dx, dy, scale] = [x - m[4], y - m[5], determinant(m)];
  return [(m[3] * dx - m[2] * dy) / scale, (m[0] * dy - m[1] * dx) / scale];
}

export function determinant(m: Matrix): number {
  return m[0] * m[3] - m[1] * m[2];
}

/** An area of the page. `cost` is the work of one `contains`. */
export interface Shape {
  box: Box;
  cost: number;
  contains(point: Point): boolean;
}

export function isInBox(box: Box, point: Point): boolean {
  return point[0] >= box[0] && point[0] <= box[2] && point[1] >= box[1] && point[1] <= box[3];
}

export function rectangle([left, bottom, right, top]: Box, m: Matrix): Shape {
  return filled([[apply(m, left, bottom), apply(m, right, bottom), apply(m, right, top), apply(m, left, top)]], false);
}

export function filled(outlines: Point[][], evenOdd: boolean): Shape {
  const contains = (point: Point): boolean => {
    const winding = outlines.reduce((sum, outline) => sum + windingAround(outline, point), 0);
    return evenOdd ? winding % 2 !== 0 : winding !== 0;
  };
  return { ...measure(outlines, 0), contains };
}

export function stroked(outlines: Point[][], width: number): Shape {
  const isNear = (outline: Point[], point: Point): boolean =>
    outline.some((to, i) => distanceToSegment(point, outline[i - 1] ?? to, to) <= width / 2);
  return { ...measure(outlines, width / 2), contains: (point) => outlines.some((outline) => isNear(outline, point)) };
}

function measure(outlines: Point[][], margin: number): Pick<Shape, "box" | "cost"> {
  const points = outlines.flat();
  let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points)
    [left, bottom, right, top] = [Math.min(left, x), Math.min(bottom, y), Math.max(right, x), Math.max(top, y)];
  return { box: [left - margin, bottom - margin, right + margin, top + margin], cost: points.length };
}

function windingAround(outline: Point[], point: Point): number {
  let winding = 0;
  let from = outline.at(-1) ?? point;
  for (const to of outline) {
    if (from[1] <= point[1] !== to[1] <= point[1]) {
      const crossing = from[0] + ((point[1] - from[1]) / (to[1] - from[1])) * (to[0] - from[0]);
      if (crossing > point[0]) winding += to[1] > from[1] ? 1 : -1;
    }
    from = to;
  }
  return winding;
}

/** How far along the line from `from` to `to` the point lies: 0 at one end, 1 at the other. */
export function positionAlong(point: Point, from: Point, to: Point): number {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  return ((point[0] - from[0]) * dx + (point[1] - from[1]) * dy) / (dx * dx + dy * dy);
}

function distanceToSegment(point: Point, from: Point, to: Point): number {
  const along = positionAlong(point, from, to);
  if (!(along >= 0 && along <= 1)) return Infinity;
  return Math.hypot(from[0] + along * (to[0] - from[0]) - point[0], from[1] + along * (to[1] - from[1]) - point[1]);
}

/** pdf.js packs a path as a command (move, line, cubic, quadratic or close), then that command's points. */
const POINTS_OF_COMMAND = [1, 1, 3, 2, 0];

/** A path as straight lines on the page. */
export function toOutlines(path: ArrayLike<number>, m: Matrix): Point[][] {
  const outlines: Point[][] = [];
  let outline: Point[] = [];
  for (let i = 0; i < path.length; ) {
    const command = path[i++] ?? 0;
    const points: Point[] = [];
    while (points.length < (POINTS_OF_COMMAND[command] ?? 0)) points.push(apply(m, path[i++] ?? 0, path[i++] ?? 0));
    if (command === 0) {
      outline = [];
      outlines.push(outline);
    }
    const curve = [...outline.slice(-1), ...points];
    if (points.length > 1) outline.push(...[0.25, 0.5, 0.75, 1].map((t) => onCurve(curve, t)));
    else outline.push(...(points.length === 1 ? points : outline.slice(0, 1)));
  }
  return outlines;
}

function onCurve(controls: Point[], t: number): Point {
  if (controls.length < 2) return controls[0] ?? [0, 0];
  const between = controls.slice(1).map(([x, y], i): Point => {
    const [fromX, fromY] = controls[i] ?? [x, y];
    return [fromX + t * (x - fromX), fromY + t * (y - fromY)];
  });
  return onCurve(between, t);
}
