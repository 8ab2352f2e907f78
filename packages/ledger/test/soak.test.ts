import { test } from "vitest";
import { killSoak } from "./support/processes.ts";

test("8 processes write 200 decisions through 20 kills, and none that returned is lost", () =>
  killSoak({ decisions: 200, kills: 20 }));
