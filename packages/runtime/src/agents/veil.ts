// An exception's message can quote what a model wrote: int("...") does. So plain code that catches one from a rule
// gets a stand-in of the same type, while the record and the agent's caller get the real one.

import type { Exception } from "@shio/values";

const originals = new WeakMap<Exception, Exception>();

export function veiled(exception: Exception, rule: string): Exception {
  const standIn = exception.type.create(`raised in the rule '${rule}'; catch it there to see why`);
  standIn.place = exception.place;
  originals.set(standIn, unveiled(exception));
  return standIn;
}

export function unveiled(exception: Exception): Exception {
  return originals.get(exception) ?? exception;
}
