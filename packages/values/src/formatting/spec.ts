import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { checkTextLength } from "../errors/limits.ts";
import { typeLabel } from "../operators/access.ts";
import { repeatText, textLength } from "../text/code-points.ts";
import { cached } from "./cache.ts";

/** A parsed format specification, such as `>12,.2f`. What was not given is "" or undefined. */
export interface Spec {
  readonly fill: string;
  readonly align: string;
  readonly sign: string;
  readonly noNegativeZero: boolean;
  readonly alternate: boolean;
  readonly zeroPadded: boolean;
  readonly width: number;
  readonly grouping: string;
  readonly precision: number | undefined;
  readonly code: string;
}

const SPEC = /^(?:(.)?([<>=^]))?([-+ ])?(z)?(#)?(0)?(\d*)([,_]{0,2})(\.\d*)?(.*)$/su;
const known = new Map<string, Spec>();

export function parseSpec(text: string, subject: Value): Spec {
  return known.get(text) ?? cached(known, text, () => readSpec(text, subject));
}

function readSpec(text: string, subject: Value): Spec {
  const [, fill, align = "", sign = "", z, hash, zero, width, grouping = "", precision, code = ""] =
    SPEC.exec(text) ?? [];
  if (grouping === ",_" || grouping === "_,") fail("ValueError", "Cannot specify both ',' and '_'.");
  if (precision === ".") fail("ValueError", "Format specifier missing precision");
  if (textLength(code) > 1 || (grouping.length > 1 && code + (precision ?? "") !== "")) {
    fail("ValueError", `Invalid format specifier '${text}' for object of type '${typeLabel(subject)}'`);
  }
  if (grouping.length > 1) fail("ValueError", `Cannot specify '${grouping[0]}' with '${grouping[1]}'.`);
  if (grouping !== "" && !(grouping === "_" ? "deEfFgG%boxX" : "deEfFgG%").includes(code)) {
    fail("ValueError", `Cannot specify '${grouping}' with '${code}'.`);
  }
  return {
    fill: fill ?? (zero ? "0" : " "),
    align,
    sign,
    noNegativeZero: z !== undefined,
    alternate: hash !== undefined,
    zeroPadded: zero !== undefined && fill === undefined,
    width: Number(width),
    grouping,
    precision: precision === undefined ? undefined : Number(precision.slice(1)),
    code,
  };
}

/** Pads to the width. With `=`, the padding goes between `prefix` and `body`. */
export function alignText(spec: Spec, defaultAlign: string, prefix: string, body: string): string {
  const padding = spec.width === 0 ? 0 : spec.width - prefix.length - textLength(body);
  if (padding <= 0) return prefix + body;
  const align = spec.align || defaultAlign;
  if (align === "=") return prefix + repeatText(spec.fill, padding) + body;
  const left = align === "<" ? 0 : align === ">" ? padding : Math.floor(padding / 2);
  return repeatText(spec.fill, left) + prefix + body + repeatText(spec.fill, padding - left);
}

/** Signs, groups and pads a number. `whole` is the digits before the point, and `rest` all that follows them. */
export function layOutNumber(spec: Spec, negative: boolean, radixPrefix: string, whole: string, rest: string): string {
  const prefix = (negative ? "-" : spec.sign === "-" ? "" : spec.sign) + radixPrefix;
  const defaultAlign = spec.zeroPadded ? "=" : ">";
  if (spec.grouping === "" || whole === "") return alignText(spec, defaultAlign, prefix, whole + rest);
  const size = spec.code !== "" && "boxX".includes(spec.code) ? 4 : 3;
  const room = spec.fill === "0" && (spec.align || defaultAlign) === "=" ? spec.width - prefix.length - rest.length : 0;
  checkTextLength(room);
  const digits = whole.padStart(room - Math.floor((room - 1) / (size + 1)), "0");
  let at = digits.length % size || size;
  let grouped = digits.slice(0, at);
  for (; at < digits.length; at += size) grouped += spec.grouping + digits.slice(at, at + size);
  return alignText(spec, defaultAlign, prefix, grouped + rest);
}

/** Lays out an unsigned number that is already spelled, such as `1234.50` or `inf`. */
export function layOutSpelled(spec: Spec, negative: boolean, spelled: string): string {
  if (!negative && spec.width === 0 && spec.grouping === "" && spec.sign === "") return spelled;
  const end = spec.grouping === "" ? 0 : spelled.search(/\D|$/);
  const isSigned = negative && !(spec.noNegativeZero && /^0[0.]*(e|%|$)/i.test(spelled));
  return layOutNumber(spec, isSigned, "", spelled.slice(0, end), spelled.slice(end));
}
