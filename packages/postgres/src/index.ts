export { createSchema } from "./schema/create.ts";
export { SCHEMA_SQL } from "./schema/sql.ts";
export { PostgresSnapshot } from "./snapshot.ts";
export { PostgresStore } from "./store.ts";
