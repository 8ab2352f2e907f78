import { unsupported } from "../../errors/exception.ts";
import { anyTerm, childrenOf, type Syntax, type Term, widthOf } from "./syntax.ts";

// Where JavaScript's matching differs from Python's, whatever the spelling:
//   - it forgets a repeated group's captures at each turn, where Python keeps the last one made;
//   - it never takes a last turn that matches nothing, where Python does;
//   - a reference to a group that did not match succeeds, where in Python it fails.
// A pattern whose match could differ is refused. A capture that could differ is refused only when it is read.

export interface Doubts {
  /** Groups that may have been forgotten when they seem unset. */
  readonly whenUnset: Set<number>;
  readonly always: Set<number>;
}

export function findDoubts(syntax: Syntax): Doubts {
  const doubts: Doubts = { whenUnset: new Set(), always: new Set() };
  anyTerm(syntax.root, (term) => {
    if (term.kind === "repeat" && term.most > 1)
      doubtRepeat(term.body, term.least < term.most && !term.lazy, syntax, doubts);
    if (
      term.kind === "look" &&
      term.opener.startsWith("<") &&
      anyTerm(term, ({ kind }) => kind === "reference" || kind === "atomic")
    ) {
      unsupported("a reference or an atomic group inside a look-behind");
    }
    return false;
  });
  certainAfter(syntax.root, [], (group, certain) => {
    if (!certain.includes(group) || doubts.always.has(group))
      unsupported(`a reference to group ${group}, which may not have matched`);
  });
  return doubts;
}

function doubtRepeat(body: Term, isGreedy: boolean, syntax: Syntax, doubts: Doubts): void {
  const takesEmptyTurn = isGreedy && widthOf(body, syntax.groupBodies)[0] === 0;
  if (takesEmptyTurn && mayPreferEmpty(body, syntax)) unsupported("repeating a group that prefers to match nothing");
  const certain = certainAfter(body, [], () => {});
  anyTerm(body, (term) => {
    if (term.kind === "capture" && takesEmptyTurn) doubts.always.add(term.group);
    if (term.kind === "capture" && !certain.includes(term.group)) doubts.whenUnset.add(term.group);
    return false;
  });
}

/** Whether a term may match nothing at a place where it could also match something. */
export function mayPreferEmpty(term: Term, syntax: Syntax): boolean {
  const canBeEmpty = (part: Term): boolean => widthOf(part, syntax.groupBodies)[0] === 0;
  if (!canBeEmpty(term) || term.kind === "look") return false;
  if (term.kind === "repeat" && term.lazy) return true;
  if (term.kind === "choice" && term.parts.slice(0, -1).some(canBeEmpty)) return true;
  return childrenOf(term).some((child) => mayPreferEmpty(child, syntax));
}

/** The groups that have surely matched once `term` has, given those that had `before` it. */
function certainAfter(term: Term, before: number[], onReference: (group: number, certain: number[]) => void): number[] {
  if (term.kind === "reference") onReference(term.group, before);
  if (term.kind === "choice") {
    for (const part of term.parts) certainAfter(part, before, onReference);
    return before;
  }
  const after = childrenOf(term).reduce((certain, child) => certainAfter(child, certain, onReference), before);
  if (term.kind === "capture") return [...after, term.group];
  return (term.kind === "repeat" && term.least === 0) || (term.kind === "look" && term.opener.endsWith("!"))
    ? before
    : after;
}
