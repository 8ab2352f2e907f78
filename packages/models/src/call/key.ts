import type { Network } from "../model.ts";
import { Failure } from "./failure.ts";

/** Read for each call, so that a key can be rotated, and a program that asks no model needs none. */
export function readKey(network: Network, variable: string): string {
  const key = network.env(variable)?.trim();
  if (!key) throw new Failure("transport", `${describeVariable(variable)} is not set; put the API key in it`);
  if (!/^[ -~]+$/.test(key)) {
    throw new Failure("transport", `${describeVariable(variable)} holds characters that no key has; set it again`);
  }
  return key;
}

/** A name that is not in capitals may be the key itself, pasted by mistake. */
export function describeVariable(variable: string): string {
  return /^[A-Z0-9_]+$/.test(variable) ? `the variable ${variable}` : "the variable that key_env= names";
}
