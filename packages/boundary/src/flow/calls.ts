import type { Call, Parameter } from "@shio/parser";
import { isGlobal } from "../names/scope.ts";
import { MUTATORS } from "../rules/purity.ts";
import { argumentsOf } from "../tree/arguments.ts";
import { computed, evaluate, item, withoutContainers } from "./expressions.ts";
import { CLEAN, type Closure, type GatedTool, join, type Mark, marksOf, mixed, type Trace } from "./trace.ts";
import type { Tracer } from "./tracer.ts";

type Host = Extract<Mark, { kind: "host" }>;

/** Methods that only look at a str, a list or a dict. */
const LOOKING = new Set(
  `get keys values items index count copy lower upper casefold title capitalize strip lstrip rstrip split rsplit splitlines
  partition join replace format find rfind startswith endswith removeprefix removesuffix zfill isdigit isalpha isalnum
  issubset issuperset isdisjoint union intersection difference quantize isoformat strftime`.split(/\s+/),
);

/** Built-ins that only rearrange their first argument's items. */
const REARRANGING = ["list", "tuple", "sorted", "reversed", "enumerate", "zip", "iter", "next", "dict"];

export function call(at: Tracer, node: Call): Trace {
  const { callee } = node;
  const args = argumentsOf(node).map((argument) => evaluate(at, argument));
  const method = callee.kind === "Attribute" ? callee.name : "";
  const target = evaluate(at, callee);
  const closures = [...target].filter((mark) => mark.kind === "closure");
  const hosts = [...target].filter(
    (mark): mark is Host => mark.kind === "host" && !(mark.mayBeData && LOOKING.has(method)),
  );
  if (closures.length + hosts.length === 0) return builtin(at, node, args);
  return join(
    ...closures.map((closure) => follow(at, node, closure, args)),
    ...hosts.map((host) =>
      host.tool ? throughGate(at, node, host, host.tool, args) : reach(at, node, host, join(...args)),
    ),
  );
}

function follow(at: Tracer, node: Call, closure: Closure, args: readonly Trace[]): Trace {
  const { parameters } = closure.node;
  const given = parameters.map((parameter) =>
    join(...args.filter((_, index) => mayFill(node, index, parameter, parameters))),
  );
  const summary = at.invoke(closure, given);
  for (const [index, argument] of node.args.entries()) {
    const held = parameters[index]?.mode === "either" ? summary.parameters[index] : undefined;
    if (held && held.size > (given[index]?.size ?? 0)) at.storeIn(argument, held);
  }
  return summary.effects.returned;
}

/** Arguments are counted over the positional ones, then the keywords. */
function mayFill(node: Call, index: number, parameter: Parameter, parameters: readonly Parameter[]): boolean {
  const keyword = node.keywords[index - node.args.length];
  if (keyword) return keyword.name === null || keyword.name === parameter.name.id || parameter.mode === "keywords";
  const isSpread = node.args.slice(0, index + 1).some(({ kind }) => kind === "Starred");
  const place = parameters.indexOf(parameter);
  return isSpread || place === index || (parameter.mode === "rest" && index > place);
}

/** An argument that may also fill a parameter which the gate does not vouch for is not gated. */
function throughGate(at: Tracer, node: Call, host: Host, tool: GatedTool, args: readonly Trace[]): Trace {
  const { parameters, sensitive } = tool;
  const isGated = (index: number): boolean =>
    parameters.every((parameter) => sensitive.has(parameter) || !mayFill(node, index, parameter, parameters));
  const gated = join(...args.filter((_, index) => isGated(index)));
  if (!host.isLookup) for (const { read } of marksOf(gated, "field")) at.world.tested.add(read);
  return reach(at, node, host, join(...args.filter((_, index) => !isGated(index))), gated);
}

/** The answer depends on what was asked, and may be another host object. */
function reach(at: Tracer, node: Call, host: Host, given: Trace, gated: Trace | null = null): Trace {
  if (!host.isLookup)
    at.noteCall({
      unit: at.unit,
      call: node,
      name: host.name,
      given,
      gated,
      guards: CLEAN,
      inRule: false,
      inCheck: false,
    });
  const answer = at.world.marks.of({
    kind: "host",
    name: `${host.name.replace(/\(\).*/, "")}()`,
    isLookup: false,
    mayBeData: true,
  });
  return join(dataIn(computed(at, mixed(join(given, gated ?? CLEAN)))), new Set([answer]));
}

function builtin(at: Tracer, node: Call, args: readonly Trace[]): Trace {
  const { callee } = node;
  const is = (name: string): boolean => isGlobal(at.unit.names, callee, name);
  const [first = CLEAN] = args;
  if (is("lookup"))
    return new Set(marksOf(first, "host").map((host) => at.world.marks.of({ ...host, isLookup: true })));
  if (is("len") || is("bool")) return dataIn(computed(at, withoutContainers(first)));
  if (is("replay") || is("print")) return CLEAN;
  const receiver = callee.kind === "Attribute" ? evaluate(at, callee.object) : CLEAN;
  const [key] = node.args;
  if (callee.kind === "Attribute" && callee.name === "get" && key)
    return join(item(at, receiver, key), ...args.slice(1));
  const data = dataIn(join(receiver, ...args));
  const callbacks = args.flatMap((argument) => [...argument].filter((mark) => mark.kind === "closure"));
  const results = callbacks.map(
    (closure) =>
      at.invoke(
        closure,
        closure.node.parameters.map(() => data),
      ).effects.returned,
  );
  if (callee.kind === "Attribute" && MUTATORS.has(callee.name))
    return at.storeIn(callee.object, join(receiver, ...args));
  if (is("map") || is("parallel"))
    return join(...results, ...marksOf(first, "host").map((host) => reach(at, node, host, data)));
  if (REARRANGING.some(is) || is("filter")) return data;
  return join(computed(at, mixed(data)), ...results);
}

function dataIn(trace: Trace): Trace {
  return new Set([...trace].filter((mark) => mark.kind !== "closure" && mark.kind !== "host"));
}
