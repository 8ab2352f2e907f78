import { ambient, type World } from "./ambient.ts";
import type { ShioObject } from "./object.ts";

export function currentWorld(): World {
  if (ambient.world === null) throw new Error("Shio code is running outside a run: set ambient.world first");
  return ambient.world;
}

/** Called before every change to a changeable value. */
export function willChange(target: ShioObject & { readonly born: number }): void {
  if (target.born < ambient.floor) currentWorld().refuseChange(target);
}
