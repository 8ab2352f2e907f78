export {
  type ActionFlow,
  analyseFlow,
  type CheckFlow,
  type Flow,
  type OutcomeFlow,
  type ReadingFlow,
} from "./flow/analyse.ts";
export type { ReadingField } from "./flow/fields.ts";
export { type FlowCode, flowWarnings } from "./flow/warnings.ts";
export { type Declared, declaredOf, fieldOf, heldBy, isSource, type Typed, textOf } from "./names/held.ts";
export { isGlobal, type Names, type Reference, type Scope, soleBinding, type Variable } from "./names/scope.ts";
export { findAdvisers } from "./program/advice.ts";
export { type CheckedProgram, checkProgram } from "./program/check.ts";
export { GATE } from "./program/gate.ts";
export type { Surroundings } from "./program/imports.ts";
export { checkMembers } from "./program/members.ts";
export { definitionOf, type Imported, type Unit } from "./program/unit.ts";
export type { BoundaryCode } from "./report.ts";
export { type ClassifiedField, classesOf, classifiedFields, isClass } from "./rules/classes.ts";
export { codeTexts } from "./rules/codes.ts";
export { isSameOutcome, outcomesOf } from "./rules/outcomes.ts";
export { CHECKS_MEMBERS, checkNamedBy } from "./rules/results.ts";
export { type TableUse, tableUses } from "./rules/tables.ts";
export { declarationOf, PLAIN_KINDS, textKinds } from "./rules/tools.ts";
export { answerTypeOf, type BasicType, meaningOf } from "./rules/types.ts";
export { childrenOf, type Node, statementsIn, targetNames, toPath, walk } from "./tree/walk.ts";
export { findWaiting, type Waiting } from "./waiting/find.ts";
