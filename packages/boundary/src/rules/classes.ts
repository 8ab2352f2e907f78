// Programs say what their data is. In a regulated one, a field that looks personal must say so, or say that it is not.

import type { Agent, Field, Parameter, TypeExpression } from "@shio/parser";
import { definitionOf, type Unit } from "../program/unit.ts";
import type { Report } from "../report.ts";
import { type Node, walk } from "../tree/walk.ts";
import { answerTypeOf, meaningOf } from "./types.ts";

/** By the class to suggest. A name is caught when some run of its whole words spells one of these. */
const PERSONAL = Object.entries({
  Email: "email",
  PhoneNumber: "phone|telephone|mobile|cellphone|msisdn|whatsapp|(phone|mobile|contact)(number|no|num)",
  PAN: "pan|pan(number|no|card)",
  Aadhaar: "aadhaa?r|adhaa?r",
  AccountNumber: "(bank)?(account|acct|acc)(number|no|num|nr)|bankaccount|iban|vpa|upiid",
  CardNumber: "(credit|debit)?card(number|no|num)",
  CardSecret: "cv[vc]|pin|otp|password|passcode",
  DateOfBirth: "dob|dateofbirth|birth(date|day)",
  Address: "address(es)?|addr|street|(post|postal|zip|pin)code",
  Name: "(first|last|full|given|family|middle|maiden|sur|customer|applicant|patient|holder)name",
  NationalId: "ssn|socialsecurity|passport|(national|emirates|tax|voter)id|(driving|drivers?)licen[cs]e",
}).map(([dataClass, spellings]) => ({ dataClass, pattern: new RegExp(`^(?:${spellings})s?$`) }));

const WORDS = /\p{Lu}+s?(?!\p{Ll})|\p{Lu}?\p{Ll}+/gu;
const LONGEST_RUN = 3;

/** A field or an agent's parameter that has a class. */
export interface ClassifiedField {
  /** Such as `Customer.email`, or `assess(email)` for a parameter. */
  name: string;
  dataClass: string;
}

/** The classes in one top-level statement, and the statements that it names. */
interface Summary {
  all: string[];
  read: string[];
  named: Map<Node, Unit>;
}

/** Many agents may name one function, which is walked once. */
const summaries = new WeakMap<Node, Summary>();

export function checkClasses(unit: Unit, regulated: boolean, report: Report): void {
  if (!regulated) return;
  for (const { slot } of slotsIn(unit)) {
    const dataClass = slot.dataClass === null && holdsValues(unit, slot.type) && classSuggestedBy(slot.name.id);
    if (!dataClass) continue;
    const hint = `After its type, write 'as ${dataClass}', or 'as Public' if it is not personal.`;
    report("unclassified", slot.name, `'${slot.name.id}' looks like personal data, and has no class`, hint);
  }
}

/** `as Public` says that there is none. */
export function isClass(dataClass: string | null): dataClass is string {
  return dataClass !== null && dataClass.toLowerCase() !== "public";
}

export function classifiedFields(unit: Unit): ClassifiedField[] {
  return slotsIn(unit).flatMap(({ name, slot }) => classOf(slot).map((dataClass) => ({ name, dataClass })));
}

/**
 * The classes that a run of an agent can meet, through all that it names. `read` are those that a model may be asked
 * for: the agent's text may hold them even in a run that ends before it asks.
 */
export function classesOf(unit: Unit, agent: Agent): { all: string[]; read: string[] } {
  const [all, read] = [new Set<string>(), new Set<string>()];
  const reached = new Map<Node, Unit>([[agent, unit]]);
  for (const [root, home] of reached) {
    const summary = summaries.get(root) ?? summarise(home, root);
    summaries.set(root, summary);
    for (const name of summary.all) all.add(name);
    for (const name of summary.read) read.add(name);
    for (const [node, owner] of summary.named) reached.set(node, owner);
  }
  return { all: [...all].sort(), read: [...read].sort() };
}

function summarise(unit: Unit, root: Node): Summary {
  const summary: Summary = { all: [], read: [], named: new Map() };
  walk(root, (node) => {
    summary.all.push(...classesAt(unit, node));
    if (node.kind === "Read") summary.read.push(...classesIn(unit, node.type));
    const found = definitionOf(unit, node);
    if (found?.variable.scope?.kind !== "module") return;
    for (const binding of found.variable.bindings) if ("kind" in binding) summary.named.set(binding, found.unit);
  });
  return summary;
}

function classesAt(unit: Unit, node: Node): string[] {
  if (node.kind === "Read") return classesIn(unit, node.type);
  if (node.kind === "Call") return classesIn(unit, answerTypeOf(unit, node) ?? null);
  return slotsOf(node).flatMap((slot) => [...classOf(slot), ...classesIn(unit, slot.type)]);
}

function classesIn(unit: Unit, type: TypeExpression | null, seen = new Set<Node>()): string[] {
  if (type?.kind !== "Named") return type?.kind === "Optional" ? classesIn(unit, type.inner, seen) : [];
  const meaning = meaningOf(unit, type);
  if (meaning?.kind !== "declared") return type.args.flatMap((argument) => classesIn(unit, argument, seen));
  if (seen.has(meaning.declaration)) return [];
  seen.add(meaning.declaration);
  return meaning.declaration.fields.flatMap((field) => [
    ...classOf(field),
    ...classesIn(meaning.unit, field.type, seen),
  ]);
}

function classOf({ dataClass }: Field | Parameter): string[] {
  return isClass(dataClass) ? [dataClass] : [];
}

function slotsOf(node: Node): (Field | Parameter)[] {
  return node.kind === "Type" ? node.fields : node.kind === "Agent" ? node.parameters : [];
}

function slotsIn(unit: Unit): { name: string; slot: Field | Parameter }[] {
  const slots: { name: string; slot: Field | Parameter }[] = [];
  for (const statement of unit.module.body) {
    walk(statement, (node) => {
      if (node.kind !== "Type" && node.kind !== "Agent") return;
      for (const slot of slotsOf(node)) {
        slots.push({ name: node.name.id + (node.kind === "Type" ? `.${slot.name.id}` : `(${slot.name.id})`), slot });
      }
    });
  }
  return slots;
}

/** A flag, a choice, a document and a host object are no personal value, whatever they are called. */
function holdsValues(unit: Unit, type: TypeExpression | null): boolean {
  if (type?.kind !== "Named") return type?.kind === "Optional" && holdsValues(unit, type.inner);
  const meaning = meaningOf(unit, type);
  if (meaning?.kind === "declared") return meaning.declaration.fields.every(({ dataClass }) => dataClass === null);
  const item = type.args.at(-1);
  return item ? holdsValues(unit, item) : meaning?.name !== "bool" && meaning?.name !== "source";
}

function classSuggestedBy(name: string): string | undefined {
  const words = (name.match(WORDS) ?? []).map((word) => word.toLowerCase());
  for (let length = LONGEST_RUN; length > 0; length--) {
    const runs = words.map((_, first) => words.slice(first, first + length).join(""));
    const found = PERSONAL.find(({ pattern }) => runs.some((run) => pattern.test(run)));
    if (found) return found.dataClass;
  }
  return undefined;
}
