import { test } from "vitest";
import { killSoak } from "./support/processes.ts";

test("8 processes write 2,000 decisions through 200 kills, and none that returned is lost", () =>
  killSoak({ decisions: 2000, kills: 200 }));
