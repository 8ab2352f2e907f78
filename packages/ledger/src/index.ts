export type * from "./crypto/cryptography.ts";
export type * from "./json.ts";
export type * from "./record/body.ts";
export type * from "./recorder.ts";
export type * from "./store/store.ts";
