export { PolicyError, type PolicyErrorCode } from "./error.ts";
export { type Approval, approverRefusal } from "./resolution/approvers.ts";
export { isStricter } from "./resolution/handling.ts";
export type { InForce, Policies, Rules, Ruling, Table } from "./resolution/in-force.ts";
export { hasBegun, type PolicySet, type When } from "./resolution/set.ts";
export { type Coverage, checkCoverage, type Needs } from "./review/coverage.ts";
export { type FieldChange, type Impact, impactOf, type ValueChange } from "./review/impact.ts";
export { type ClassSummary, type Summary, summarise } from "./review/summary.ts";
export { Copies } from "./sealing/copies.ts";
export type { Classified, Draft } from "./sealing/draft.ts";
export { standIn } from "./sealing/keeper.ts";
export { type Sealing, seal } from "./sealing/seal.ts";
export { scalarsIn, scalarText } from "./sealing/spelling.ts";
export { type AuditFinding, type AuditOptions, type AuditReport, auditLedger } from "./stored/audit.ts";
export type { FindingKind } from "./stored/findings.ts";
export { migrateLedger } from "./stored/migration.ts";
export { expireLedger } from "./stored/retention.ts";
export type { SweepOptions, Swept } from "./stored/sweep.ts";
export { dayBefore, isDate, type Period, spellPeriod } from "./versions/dates.ts";
export { parsePolicies } from "./versions/parse.ts";
export { spellValue } from "./versions/values.ts";
export {
  type Approver,
  type ApproversVersion,
  type ClassRule,
  type MistakeCode,
  type PolicyVersion,
  type TableVersion,
  titleOf,
  type Version,
} from "./versions/version.ts";
