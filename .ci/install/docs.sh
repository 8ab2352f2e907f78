#!/bin/bash
# What builds the docs site. It is a project of its own, so that a plain install stays quick.
set -euo pipefail
npm ci --prefix apps/docs --ignore-scripts --no-audit --no-fund --loglevel=error
