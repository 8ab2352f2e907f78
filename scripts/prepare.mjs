// Makes a checkout ready to run: installs its dependencies if they are missing, then builds the `shio` package.
// It runs before anything is installed, so it is plain JavaScript.

import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const cwd = new URL("..", import.meta.url);

// `npm install -g git+...` passes these on, and they would send the clone's own dependencies to the global folder.
const { npm_config_global, npm_config_prefix, ...env } = process.env;

// npm prints a tarball's name on standard output, so the build's words go to standard error.
const run = (command) => execSync(command, { cwd, env, stdio: ["ignore", 2, 2] });

if (!existsSync(new URL("node_modules/tsup", cwd))) run("npm ci --include=dev --ignore-scripts --no-audit --no-fund");
run("npm run --silent generate");
run(`npm run --silent bundle${process.argv.includes("--types") ? " -- --env.types=1" : ""}`);
