export { approversIn } from "./approvers.ts";
export { followPolicies, loadPolicies } from "./folder.ts";
