import { test } from "vitest";
import { withPostgres } from "./support/setup.ts";
import { soak } from "./support/soak.ts";

const postgres = withPostgres();

test("4 processes make 20,000 decisions through 80 kills and 20 crashes of the server, and none is lost or doubled", async ({
  annotate,
}) => {
  const counts = await soak(postgres.server, postgres.newUrl({ user: "append_user" }), {
    decisions: 20_000,
    kills: 80,
    crashes: 20,
  });
  await annotate(JSON.stringify(counts));
});
