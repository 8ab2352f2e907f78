export { PolicyError, type PolicyErrorCode } from "./error.ts";
export { type Approval, approverRefusal } from "./resolution/approvers.ts";
export { isStricter } from "./resolution/handling.ts";
export type { InForce, Policies, Rules, Ruling, Table } from "./resolution/in-force.ts";
export type { PolicySet, When } from "./resolution/set.ts";
export type { Classified, Draft } from "./sealing/draft.ts";
export { standIn } from "./sealing/keeper.ts";
export { type Sealing, seal } from "./sealing/seal.ts";
export { dayBefore, type Period, spellPeriod } from "./versions/dates.ts";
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
