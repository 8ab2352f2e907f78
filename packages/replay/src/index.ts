export { CaseError } from "./cases/case.ts";
export { type CaseResult, runCases, type TestOptions, type TestReport } from "./cases/run.ts";
export type { Difference } from "./records/compare.ts";
export { Impact } from "./records/impact.ts";
export type { OpenedRecord } from "./records/opening.ts";
export { type Programs, type Replay, Replayer, type ReplayOptions } from "./records/replayer.ts";
export { Examiners } from "./training/examples.ts";
export { reward } from "./training/reward.ts";
