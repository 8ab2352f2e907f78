#!/bin/bash
# Go and its transparency-log packages, which cross-check checkpoints and proofs.
set -euo pipefail
tools=${SHIO_TOOLS:-$HOME/.cache/shio-tools}
export PATH=$tools/bin:$PATH
if ! command -v go >/dev/null; then
  micromamba create --quiet --yes --prefix "$tools/go" --channel conda-forge go-nocgo
  mkdir -p "$tools/bin"
  ln -sf "$tools/go/bin/go" "$tools/bin/go"
fi
go -C packages/ledger/test/go mod download
