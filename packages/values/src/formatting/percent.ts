import { toReal } from "../calls/arguments.ts";
import { Tuple } from "../collections/sequences.ts";
import { ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { asInt, type Int, isInt } from "../numbers/int.ts";
import { truncateNumber } from "../numbers/rounding.ts";
import { getItem, typeLabel } from "../operators/access.ts";
import { codePointOf, textLength, toPointOffset } from "../text/code-points.ts";
import { str } from "../text/repr.ts";
import { cached } from "./cache.ts";
import { characterOf, clipText, formatDouble, layOutInt } from "./format.ts";
import { alignText, type Spec } from "./spec.ts";
import { applyConversion } from "./template.ts";

const DIRECTIVE = /%(?:\(((?:[^()]|\([^()]*\))*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/gsu;

interface Directive {
  readonly whole: string;
  readonly key: string | undefined;
  readonly flags: string;
  readonly width: string;
  readonly precision: string | undefined;
  readonly code: string;
  readonly start: number;
}

const known = new Map<string, Directive[]>();

function findDirectives(template: string): Directive[] {
  return Array.from(template.matchAll(DIRECTIVE), (found) => {
    const [whole, key, flags = "", width = "", precision, code = ""] = found;
    return { whole, key, flags, width, precision, code, start: found.index };
  });
}

/** `template % operand` */
export function percentFormat(template: string, operand: Value): string {
  const operands = new Operands(operand);
  let result = "";
  let done = 0;
  for (const directive of cached(known, template, findDirectives)) {
    const end = directive.start + directive.whole.length;
    result += template.slice(done, directive.start);
    result += fill(directive, operands) ?? refuseDirective(directive.code, toPointOffset(template, end) - 1);
    done = end;
  }
  operands.checkUsed();
  return result + template.slice(done);
}

class Operands {
  private values: Value[];
  private taken = 0;
  private readonly isMapping: boolean;

  constructor(private readonly operand: Value) {
    this.values = operand instanceof Tuple ? operand.items : [operand];
    this.isMapping = !(operand instanceof Tuple) && operand instanceof ShioObject && operand.getItem !== undefined;
  }

  select(key: string | undefined): void {
    if (!this.isMapping) fail("TypeError", "format requires a mapping");
    this.values = [getItem(this.operand, key ?? fail("ValueError", "incomplete format key"))];
    this.taken = 0;
  }

  take(): Value {
    const value = this.values[this.taken++];
    return value === undefined ? fail("TypeError", "not enough arguments for format string") : value;
  }

  /** A width or precision, which `*` takes from the operands. */
  amount(text: string): number {
    return Number(text === "*" ? (asInt(this.take()) ?? fail("TypeError", "* wants int")) : text);
  }

  checkUsed(): void {
    if (this.taken < this.values.length && !this.isMapping)
      fail("TypeError", "not all arguments converted during string formatting");
  }
}

function fill({ whole, key, flags, width, precision, code }: Directive, operands: Operands): string | undefined {
  if (whole === "%%") return "%";
  if (whole === "%s") return str(operands.take());
  if (whole === "%d") return str(toDirectiveInt(operands.take(), code));
  if (key !== undefined || whole === "%(") operands.select(key);
  const spec = toSpec(
    flags,
    operands.amount(width),
    precision === undefined ? undefined : Math.max(0, operands.amount(precision)),
    code,
  );
  return code === "" ? fail("ValueError", "incomplete format") : convert(operands.take(), spec);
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
  if (isInt(value)) return value;
  const takesReals = "diu".includes(code);
  const int = takesReals ? truncateNumber(value) : asInt(value);
  const wanted = takesReals ? "a real number" : "an integer";
  return int ?? fail("TypeError", `%${code} format: ${wanted} is required, not ${typeLabel(value)}`);
}

function refuseDirective(code: string, at: number): never {
  const shown = code >= " " && code <= "~" ? code : "?";
  fail("ValueError", `unsupported format character '${shown}' (0x${codePointOf(code).toString(16)}) at index ${at}`);
}
