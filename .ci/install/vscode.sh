#!/bin/bash
# What packages and tests the VS Code extension. It is a project of its own, so that a plain install stays quick.
set -euo pipefail
npm ci --prefix editors/vscode --ignore-scripts --no-audit --no-fund --loglevel=error
