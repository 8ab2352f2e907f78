import { test } from "vitest";
import { withPostgres } from "./support/setup.ts";
import { soak } from "./support/soak.ts";

const postgres = withPostgres();

test("4 processes make 2,000 decisions through 8 kills and 2 crashes of the server, and none is lost or doubled", async ({
  annotate,
}) => {
  const counts = await soak(postgres.server, postgres.newUrl({ user: "append_user" }), {
    decisions: 2000,
    kills: 8,
    crashes: 2,
  });
  await annotate(JSON.stringify(counts));
});
