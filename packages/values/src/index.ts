export { ambient, type World } from "./core/ambient.ts";
export { ShioObject } from "./core/object.ts";
export { type Steps, Task, Wait, waitFor } from "./core/suspension.ts";
export type { Json, Keywords, Value } from "./core/value.ts";
