#!/bin/bash
# Deno, Bun, QuickJS in WebAssembly, and the driver for Chromium: where the portable packages must also run.
set -euo pipefail
tools=${SHIO_TOOLS:-$HOME/.cache/shio-tools}
engines=$tools/engines
[ -x "$tools/bin/deno" ] && [ -x "$tools/bin/bun" ] && [ -d "$engines/node_modules/playwright-core" ] && exit 0
mkdir -p "$engines" "$tools/bin"
echo '{ "private": true }' >"$engines/package.json"
npm install --prefix "$engines" --no-audit --no-fund --loglevel=error deno@2.9 bun@1.5 quickjs-emscripten@0.32 playwright-core@1
ln -sf "$engines/node_modules/.bin/deno" "$engines/node_modules/.bin/bun" "$tools/bin/"
