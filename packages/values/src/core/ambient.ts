import type { Value } from "./value.ts";

/** What built-ins may ask of the run that they are part of. */
export interface World {
  print(text: string): void;
  /** Milliseconds since 1970, UTC. */
  now(): number;
  /** Throws, because running code tried to change `target`, which is older than the floor. */
  refuseChange(target: Value): never;
}

/**
 * The registers of the code that is running now. Whoever resumes a run loads them first, so runs never see each other's.
 *
 * Every changeable value notes the epoch that it was born in, and code may change only what was born at or after the
 * floor. Raising the floor therefore freezes a whole module, or makes a check pure, in one step.
 */
export const ambient: { epoch: number; floor: number; world: World | null } = { epoch: 0, floor: 0, world: null };
