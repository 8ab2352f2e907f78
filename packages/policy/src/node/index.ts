export { followPolicies, loadPolicies } from "./folder.ts";
