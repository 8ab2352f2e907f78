// Import this before `pg`. The test runner starts Node with the "import" condition, under which `pg` would require the
// ES module wrapper of its pool, and get a namespace where it expects a class.

import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const wrapper = require.resolve("pg-pool");
const loaded = require(wrapper);
if (loaded.default) require.cache[wrapper] = { ...require.cache[wrapper], exports: loaded.default, loaded: true };
