import type { Agent, Check, Def, Lambda, Parameter, Rule } from "@shio/parser";
import type { Variable } from "../names/scope.ts";
import type { Unit } from "../program/unit.ts";
import type { ReadingField } from "./fields.ts";

/** One thing that a value may be, hold or depend on. Equal marks are the same object. */
export type Mark =
  | ReadingField
  /** It `steers` once a branch has been taken on it. Until then it is only data, such as a list of failures. */
  | { kind: "result"; check: Check; steers: boolean }
  /** It left this rule without any check having been consulted there. */
  | { kind: "handed"; rule: Rule }
  /** `mayBeData` for an agent's parameter or a call's result, whose `.get(...)` is most likely a dict's. */
  | { kind: "host"; name: string; isLookup: boolean; mayBeData: boolean; tool?: GatedTool }
  | Closure
  /** Under this key of a dict. */
  | { kind: "entry"; key: string; inner: Mark; depth: number };

export interface Closure {
  kind: "closure";
  node: Def | Lambda | Agent;
  unit: Unit;
  around: Activation;
}

/** A tool's parameters in order, and those whose values the gate traces to the request or a trusted tool. */
export interface GatedTool {
  parameters: readonly Parameter[];
  sensitive: ReadonlySet<Parameter>;
}

/** All that is known of one value. */
export type Trace = ReadonlySet<Mark>;

export const CLEAN: Trace = new Set();

const DEEPEST_ENTRY = 4;

/** The variables of one call of a function or an agent, or of a module. */
export class Activation {
  private readonly variables = new Map<Variable, Trace>();

  constructor(
    readonly node: Def | Lambda | Agent | null,
    private readonly around: Activation | null,
  ) {}

  get(variable: Variable): Trace {
    return this.ownerOf(variable).variables.get(variable) ?? CLEAN;
  }

  /** A variable is taken to hold all that was ever put into it. */
  add(variable: Variable, trace: Trace): void {
    const owner = this.ownerOf(variable);
    owner.variables.set(variable, join(owner.variables.get(variable) ?? CLEAN, trace));
  }

  private ownerOf(variable: Variable): Activation {
    const node = variable.scope?.nearest("function", "agent", "module")?.node;
    return node === this.node || !this.around ? this : this.around.ownerOf(variable);
  }
}

/** Makes each distinct mark once, and numbers it. */
export class Marks {
  private readonly numbers = new Map<object, number>();
  private readonly made = new Map<string, Mark>();

  of(mark: Exclude<Mark, ReadingField>): Mark {
    const name = Object.values(mark)
      .map((part) => (typeof part === "object" ? this.numberOf(part) : part))
      .join(" ");
    const known = this.made.get(name) ?? mark;
    this.made.set(name, known);
    return known;
  }

  /** The same text for traces with the same marks. */
  nameOf(trace: Trace): string {
    return Array.from(trace, (mark) => this.numberOf(mark))
      .sort()
      .join();
  }

  underKey(key: string, trace: Trace): Trace {
    return new Set(
      Array.from(trace, (inner) => {
        const depth = inner.kind === "entry" ? inner.depth + 1 : 1;
        return depth > DEEPEST_ENTRY ? unwrap(inner) : this.of({ kind: "entry", key, inner, depth });
      }),
    );
  }

  /** What `value.key` or `value["key"]` gives. */
  select(trace: Trace, key: string): Trace {
    const selected = [...trace].flatMap((mark) => {
      if (mark.kind === "entry") return mark.key === key ? mark.inner : [];
      if (mark.kind === "host")
        return mark.name.length > 100 ? mark : this.of({ ...mark, name: `${mark.name}.${key}` });
      return mark.kind === "field" ? (mark.field(key) ?? mark) : mark;
    });
    return new Set(selected);
  }

  private numberOf(part: object): number {
    const number = this.numbers.get(part) ?? this.numbers.size;
    this.numbers.set(part, number);
    return number;
  }
}

export function join(...traces: readonly Trace[]): Trace {
  const marked = traces.filter((trace) => trace.size > 0);
  return marked.length > 1 ? new Set(marked.flatMap((trace) => [...trace])) : (marked[0] ?? CLEAN);
}

/** A value made from this one in a way that we do not follow, so that any part may be anywhere. */
export function mixed(trace: Trace): Trace {
  return new Set(Array.from(trace, unwrap));
}

export function marksOf<Kind extends Mark["kind"]>(trace: Trace, kind: Kind): Extract<Mark, { kind: Kind }>[] {
  return [...mixed(trace)].filter((mark): mark is Extract<Mark, { kind: Kind }> => mark.kind === kind);
}

/** Only the check results that chose this value over another. */
export function steeringOf(trace: Trace): Trace {
  return new Set(marksOf(trace, "result").filter(({ steers }) => steers));
}

function unwrap(mark: Mark): Mark {
  return mark.kind === "entry" ? unwrap(mark.inner) : mark;
}
