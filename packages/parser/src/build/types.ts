import type { Span } from "../diagnostics/source.ts";
import type { Name, TypeExpression } from "../syntax/expressions.ts";
import type { Field } from "../syntax/forms.ts";
import type { Progress } from "./progress.ts";

type Mark = { word: "pii" | "unchecked" } | { word: "as"; name: string };

const TYPING_ALIASES = new Set(["List", "Dict", "Set", "Tuple"]);

/** The spellings of Python's `typing` module become Shio's own. */
export function toNamed(
  p: Progress,
  name: Name,
  member: Name | null,
  args: TypeExpression[],
  span: Span,
): TypeExpression {
  if (name.id === "typing" && member) return toNamed(p, member, null, args, span);
  if (member === null && args.length > 0) {
    if (name.id === "Optional") return toOptional(toUnion(p, args, span), span);
    if (name.id === "Literal" || name.id === "Union") return toUnion(p, args, span);
    if (TYPING_ALIASES.has(name.id)) return toNamed(p, { ...name, id: name.id.toLowerCase() }, null, args, span);
  }
  return { kind: "Named", name, member: member?.id ?? null, args, start: span.start, end: span.end };
}

export function toOptional(inner: TypeExpression, { start, end }: Span): TypeExpression {
  return inner.kind === "Optional" ? inner : { kind: "Optional", inner, start, end };
}

/** A union is either choices or one type, and may be optional. In `"a" | "b"?` the `?` covers both. */
export function toUnion(p: Progress, members: TypeExpression[], span: Span): TypeExpression {
  if (members.length === 1 && members[0]) return members[0];
  const present = members.filter((type) => type.kind !== "Named" || type.name.id !== "None");
  const optional = present.length < members.length || present.some((type) => type.kind === "Optional");
  const plain = present.map((type) => (type.kind === "Optional" ? type.inner : type));
  const inner = plain.length === 1 && plain[0] ? plain[0] : toChoice(p, plain, span);
  return optional ? toOptional(inner, span) : inner;
}

function toChoice(p: Progress, members: TypeExpression[], span: Span): TypeExpression {
  const options = members.flatMap((type) => (type.kind === "Choice" ? type.options : p.fail("unsupported-type", span)));
  if (options.length === 0) p.fail("unsupported-type", span);
  return { kind: "Choice", options: [...new Set(options)], start: span.start, end: span.end };
}

/** A field has one class. A named one says more than `pii`, so `pii as Email` is `Email`. */
export function toDataClass(p: Progress, marks: Mark[], span: Span): string | null {
  const [named, other] = marks.flatMap((mark) => (mark.word === "as" ? [mark.name] : []));
  const personal = marks.some((mark) => mark.word === "pii");
  if (other !== undefined || (personal && named === "Public")) {
    p.fail("unexpected", span, "this has two data classes", "keep one of them");
  }
  return named ?? (personal ? "PII" : null);
}

export function toMarks(p: Progress, marks: Mark[], span: Span): Pick<Field, "dataClass" | "unchecked"> {
  return { dataClass: toDataClass(p, marks, span), unchecked: marks.some((mark) => mark.word === "unchecked") };
}
