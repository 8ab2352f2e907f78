export { type Classified, type Draft, type Sealing, seal } from "./sealing/seal.ts";
