import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { parseInteger } from "../numbers/int.ts";
import { getItem } from "../operators/access.ts";
import { getDataField } from "../operators/fields.ts";
import { ascii, repr, str } from "../text/repr.ts";
import { format } from "./format.ts";

/** `template.format(*args, **named)`. `format_map` has no `args`. */
export function fillTemplate(template: string, args: Value[] | undefined, named: (name: string) => Value): string {
  return new Template(args, named).fill(template, 0);
}

/** `!s`, `!r` or `!a` */
export function applyConversion(value: Value, code: string): string {
  if (code === "s") return str(value);
  if (code === "r") return repr(value);
  return code === "a" ? ascii(value) : fail("ValueError", `Unknown conversion specifier ${code}`);
}

class Template {
  private numbering: "automatic" | "manual" | undefined = undefined;
  private nextPosition = 0;

  constructor(
    private readonly args: Value[] | undefined,
    private readonly named: (name: string) => Value,
  ) {}

  fill(template: string, depth: number): string {
    if (depth > 1) fail("ValueError", "Max string recursion exceeded");
    let result = "";
    for (let at = 0; at < template.length; at++) {
      const character = template.charAt(at);
      if (character !== "{" && character !== "}") result += character;
      else if (template[at + 1] === character) result += template[++at];
      else if (character === "{" && template[at + 1] === "}") {
        result += str(this.argument(""));
        at++;
      } else if (character === "}" || at + 1 === template.length) {
        fail("ValueError", `Single '${character}' encountered in format string`);
      } else {
        const field = readField(template, at + 1);
        let value = this.resolve(field.name);
        if (field.conversion !== undefined) value = applyConversion(value, field.conversion);
        result += format(value, field.spec.includes("{") ? this.fill(field.spec, depth + 1) : field.spec);
        at = field.end;
      }
    }
    return result;
  }

  private resolve(name: string): Value {
    const headLength = name.search(/[.[]|$/);
    let value = this.argument(name.slice(0, headLength));
    if (headLength === name.length) return value;
    for (const [, attribute, index] of name.slice(headLength).matchAll(/\.([^.[]*)|\[([^\]]*)\]|./gs)) {
      if (attribute === "" || index === "") fail("ValueError", "Empty attribute in format string");
      if (index !== undefined) value = getItem(value, /^\d+$/.test(index) ? parseInteger(index, 10) : index);
      else if (attribute !== undefined) value = getDataField(value, attribute);
      else fail("ValueError", "Only '.' or '[' may follow ']' in format field specifier");
    }
    return value;
  }

  private argument(head: string): Value {
    if (head !== "" && !/^\d+$/.test(head)) return this.named(head);
    const numbering = head === "" ? "automatic" : "manual";
    this.numbering ??= numbering;
    if (this.numbering !== numbering) {
      const names = { automatic: "automatic field numbering", manual: "manual field specification" };
      fail("ValueError", `cannot switch from ${names[this.numbering]} to ${names[numbering]}`);
    }
    if (this.args === undefined) fail("ValueError", "Format string contains positional fields");
    const position = head === "" ? this.nextPosition++ : Number(head);
    if (position < this.args.length) return this.args[position] as Value;
    fail("IndexError", `Replacement index ${position} out of range for positional args tuple`);
  }
}

const FIELD_NAME = /(?:\[[^\]]*\]?|[^{}:![])*/y;

/** Reads `name!conversion:spec}`; `end` is the place of the closing brace. */
function readField(template: string, start: number): { name: string; conversion?: string; spec: string; end: number } {
  FIELD_NAME.lastIndex = start;
  const name = FIELD_NAME.exec(template)?.[0] ?? "";
  let at = start + name.length;
  if (at === template.length) fail("ValueError", "expected '}' before end of string");
  if (template[at] === "{") fail("ValueError", "unexpected '{' in field name");
  let conversion: string | undefined;
  if (template[at] === "!") {
    conversion = template[at + 1] ?? fail("ValueError", "end of string while looking for conversion specifier");
    at += 2;
    if (!":}".includes(template.charAt(at))) fail("ValueError", "expected ':' after conversion specifier");
  }
  for (let end = at, open = 1; end < template.length; end++) {
    if (template[end] === "{") open++;
    else if (template[end] === "}" && --open === 0) return { name, conversion, spec: template.slice(at + 1, end), end };
  }
  fail("ValueError", "unmatched '{' in format spec");
}
