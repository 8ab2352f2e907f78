export { nodeCryptography, nodeRandomHex } from "./cryptography.ts";
export { FolderReader } from "./folder/reader.ts";
export { FolderStore } from "./folder/store.ts";
export { findHashKey, loadKey, loadSigner, readTextFile, writeSigningKeys, writeVaultKey } from "./keys/files.ts";
export { DEFAULT_FOLDER, holdsLedger, type KeySettings, loadVaultKey, openFolder } from "./open.ts";
export { type ReadRecord, readRecords } from "./read.ts";
export { type FolderRecorder, openRecorder } from "./recorder.ts";
