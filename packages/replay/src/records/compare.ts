import { type Body, canonicalJson, type Json, verdictOf } from "@shio/ledger";
import { unordered } from "@shio/runtime";
import { isSameJson, pairUp } from "../equality.ts";

/** One thing that came out otherwise. Null stands for "did not run". */
export interface Difference {
  what: "check" | "rule" | "action" | "sign-off" | "outcome";
  name: string;
  key: Json;
  before: Json;
  after: Json;
}

/** A run with its values in place, and the same with its classified values sealed, for showing. */
export interface Side {
  body: Body;
  shown(): Body;
}

type Item = { agent: string; name: string; key: Json };

export function compare(before: Side, after: Side): Difference[] {
  let shown: [Body, Body] | undefined;
  const show = (): [Body, Body] => (shown ??= [before.shown(), after.shown()]);

  function among<Kind extends Item>(
    what: "check" | "rule",
    itemsOf: (body: Body) => Kind[],
    resultOf: (item: Kind) => Json,
  ): Difference[] {
    const [was, now] = [itemsOf(before.body), itemsOf(after.body)];
    const result = (item: Kind | undefined): Json | undefined => item && resultOf(item);
    return pairUp(was, now, identify).flatMap(([first, second]) => {
      if (isSameJson(result(was[first]), result(now[second]))) return [];
      const [a, b] = [itemsOf(show()[0])[first], itemsOf(show()[1])[second]];
      const { agent = "", name = "", key = null } = a ?? b ?? {};
      return { what, name: `${agent}.${name}`, key, before: result(a) ?? null, after: result(b) ?? null };
    });
  }

  function single(what: Difference["what"], resultOf: (body: Body) => Json): Difference[] {
    if (isSameJson(resultOf(before.body), resultOf(after.body))) return [];
    return [{ what, name: "", key: null, before: resultOf(show()[0]), after: resultOf(show()[1]) }];
  }

  return [
    ...among("check", ({ checks }) => checks, verdictOf),
    ...among(
      "rule",
      ({ rules }) => rules,
      ({ outcome }) => outcome,
    ),
    ...single("action", actionsOf),
    ...single("sign-off", ({ signoff }) => signoff?.roles ?? []),
    ...single("outcome", endingOf),
  ];
}

/** The outcome or, for a run that had none, the type of its error. */
export function endingOf({ outcome, error }: Body): Json {
  return error ? { $error: error.type } : unordered(outcome);
}

/** The names of the actions that a run took. */
export function actionsOf({ journal }: Body): string[] {
  return journal.filter(({ kind, agent }) => kind === "action" && agent !== "").map(({ name }) => name);
}

function identify({ agent, name, key }: Item): string {
  return `${agent} ${name} ${key === null ? "" : canonicalJson(key)}`;
}
