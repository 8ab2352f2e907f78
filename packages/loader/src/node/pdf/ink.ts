import { type Matrix, type Point, positionAlong, unapply } from "./geometry.ts";

/** Each from 0 to 1. */
export type Colour = readonly [red: number, green: number, blue: number, alpha: number];

/** The colour that something lays down at a point of the page. */
export type Ink = (point: Point) => Colour;

/** As pdf.js decodes an image. `kind` 1 is one bit a pixel, 2 is RGB and 3 is RGBA. */
export interface Bitmap {
  width: number;
  height: number;
  kind: 1 | 2 | 3;
  data?: Uint8Array | Uint8ClampedArray | null;
}

/** As pdf.js describes a gradient. A mesh has another first item. */
export type Shading = [
  family: string,
  type: "axial" | "radial",
  box: unknown,
  stops: [offset: number, colour: string][],
  from: Point,
  to: Point,
  fromRadius: number,
  toRadius: number,
];

const CLEAR: Colour = [0, 0, 0, 0];

/** Also stands for an ink that we cannot work out: text drawn in it is not shown to be visible, so counts as hidden. */
export const NO_INK: Ink = () => CLEAR;

export function solidInk(hex: string): Ink {
  const colour = toColour(hex);
  return () => colour;
}

/** An image fills the unit square of `placement`, with its first row at the top. */
export function imageInk(image: Bitmap | null, placement: Matrix): Ink {
  if (!image?.data) return NO_INK;
  const { width, height, kind, data } = image;
  return (point) => {
    const [u, v] = unapply(placement, point);
    const x = Math.max(0, Math.min(width - 1, Math.floor(u * width)));
    const y = Math.max(0, Math.min(height - 1, Math.floor((1 - v) * height)));
    if (kind === 1) {
      const bit = ((data[y * ((width + 7) >> 3) + (x >> 3)] ?? 0) >> (7 - (x & 7))) & 1;
      return [bit, bit, bit, 1];
    }
    const channel = (index: number): number => (data[(y * width + x) * (kind + 1) + index] ?? 0) / 255;
    return [channel(0), channel(1), channel(2), kind === 3 ? channel(3) : 1];
  };
}

export function gradientInk(shading: Shading | null, placement: Matrix): Ink {
  if (shading?.[0] !== "RadialAxial") return NO_INK;
  const [, type, , stops, from, to, fromRadius, toRadius] = shading;
  return (point) => {
    const local = unapply(placement, point);
    const radius = Math.hypot(local[0] - to[0], local[1] - to[1]);
    const offset = type === "axial" ? positionAlong(local, from, to) : (radius - fromRadius) / (toRadius - fromRadius);
    const next = stops.findIndex(([at]) => at >= offset);
    const [start, end] = next < 0 ? [stops.at(-1), stops.at(-1)] : [stops[next - 1] ?? stops[next], stops[next]];
    if (!start || !end) return CLEAR;
    return mix(toColour(start[1]), toColour(end[1]), end[0] > start[0] ? (offset - start[0]) / (end[0] - start[0]) : 0);
  };
}

/** Lays `ink` on an opaque colour. Of the blend modes, those that leave a backdrop showing are told apart. */
export function overlay(below: Colour, ink: Colour, opacity: number, blend: string): Colour {
  const blended = (i: 0 | 1 | 2): number => {
    if (blend === "multiply") return below[i] * ink[i];
    if (blend === "screen") return below[i] + ink[i] - below[i] * ink[i];
    if (blend === "darken" || blend === "lighten") return Math[blend === "darken" ? "min" : "max"](below[i], ink[i]);
    if (blend === "difference" || blend === "exclusion") return Math.abs(below[i] - ink[i]);
    return ink[i];
  };
  return mix(below, [blended(0), blended(1), blended(2), 1], ink[3] * opacity);
}

function mix(from: Colour, to: Colour, share: number): Colour {
  const part = (i: 0 | 1 | 2 | 3): number => from[i] + share * (to[i] - from[i]);
  return [part(0), part(1), part(2), part(3)];
}

function toColour(hex: string): Colour {
  if (!hex.startsWith("#")) return CLEAR;
  const rgb = Number.parseInt(hex.slice(1), 16);
  return [(rgb >> 16) / 255, ((rgb >> 8) & 255) / 255, (rgb & 255) / 255, 1];
}
