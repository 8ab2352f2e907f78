export { addLabel, type Label, labelsOf } from "./labels.ts";
export { caseFromRecord, type RecordsOptions, type Replayed, replayRecords } from "./replay.ts";
export { findTests, testFile } from "./tests.ts";
export { openRewards, type TrainingOptions, type TrainingSet, writeTrainingSet } from "./training.ts";
