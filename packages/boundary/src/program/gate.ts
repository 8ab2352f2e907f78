import { text } from "../generated/gate.ts";

/** The gate's decision is a `.shio` file, which joins every program that guards or calls a tool. */
export const GATE: { readonly path: string; readonly text: string } = { path: "<shio>/gate.shio", text };
