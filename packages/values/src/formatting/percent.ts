import { toReal } from "../calls/arguments.ts";
import { Tuple } from "../collections/sequences.ts";
import { ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { asInt, type Int } from "../numbers/int.ts";
import { truncateNumber } from "../numbers/rounding.ts";
import { getItem, typeLabel } from "../operators/access.ts";
import { codePointOf, textLength, toPointOffset } from "../text/code-points.ts";
import { characterOf, clipText, formatDouble, layOutInt } from "./format.ts";
import { alignText, type Spec } from "./spec.ts";
import { applyConversion } from "./template.ts";

const DIRECTIVE = /%(?:\(((?:[^()]|\([^()]*\))*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/gsu;

/** `template % operand` */
export function percentFormat(template: string, operand: Value): string {
  let pending = operand instanceof Tuple ? operand.items.slice() : [operand];
  const isMapping = operand instanceof ShioObject && !(operand instanceof Tuple) && operand.getItem !== undefined;
  const take = (): Value =>
    pending.length > 0 ? (pending.shift() as Value) : fail("TypeError", "not enough arguments for format string");
  const amount = (text: string): number =>
    Number(text === "*" ? (asInt(take()) ?? fail("TypeError", "* wants int")) : text);

  const fill = (
    whole: string,
    key: string | undefined,
    flags: string,
    width: string,
    precision: string | undefined,
    code: string,
    at: number,
  ): string => {
    if (whole === "%%") return "%";
    if (key !== undefined || whole === "%(") {
      if (!isMapping) fail("TypeError", "format requires a mapping");
      pending = [getItem(operand, key ?? fail("ValueError", "incomplete format key"))];
    }
    const spec = toSpec(
      flags,
      amount(width),
      precision === undefined ? undefined : Math.max(0, amount(precision)),
      code,
    );
    if (code === "") fail("ValueError", "incomplete format");
    return convert(take(), spec) ?? refuseDirective(code, toPointOffset(template, at + whole.length) - 1);
  };

  const result = template.replace(DIRECTIVE, fill);
  if (pending.length > 0 && !isMapping) fail("TypeError", "not all arguments converted during string formatting");
  return result;
}

function toSpec(flags: string, width: number, precision: number | undefined, code: string): Spec {
  const isLeft = flags.includes("-") || width < 0;
  const zeroPadded = flags.includes("0") && !isLeft && !"srac".includes(code);
  return {
    fill: zeroPadded ? "0" : " ",
    align: isLeft ? "<" : "",
    sign: flags.includes("+") ? "+" : flags.includes(" ") ? " " : "",
    noNegativeZero: false,
    alternate: flags.includes("#"),
    zeroPadded,
    width: Math.abs(width),
    grouping: "",
    precision,
    code,
  };
}

function convert(value: Value, spec: Spec): string | undefined {
  const { code } = spec;
  if ("sra".includes(code)) return alignText(spec, ">", "", clipText(applyConversion(value, code), spec.precision));
  if ("eEfFgG".includes(code)) return formatDouble(toReal(value), spec);
  if ("diuoxX".includes(code)) return layOutInt(toDirectiveInt(value, code), spec);
  if (code !== "c") return undefined;
  if (typeof value === "string" && textLength(value) === 1) return alignText(spec, ">", "", value);
  return alignText(spec, ">", "", characterOf(asInt(value) ?? fail("TypeError", "%c requires int or char")));
}

function toDirectiveInt(value: Value, code: string): Int {
  const takesReals = "diu".includes(code);
  const int = takesReals ? truncateNumber(value) : asInt(value);
  const wanted = takesReals ? "a real number" : "an integer";
  return int ?? fail("TypeError", `%${code} format: ${wanted} is required, not ${typeLabel(value)}`);
}

function refuseDirective(code: string, at: number): never {
  const shown = code >= " " && code <= "~" ? code : "?";
  fail("ValueError", `unsupported format character '${shown}' (0x${codePointOf(code).toString(16)}) at index ${at}`);
}
