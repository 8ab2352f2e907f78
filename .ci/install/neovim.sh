#!/bin/bash
# Neovim 0.11 or later, in which the manual's two lines are tried.
set -euo pipefail
tools=${SHIO_TOOLS:-$HOME/.cache/shio-tools}
[ -x "$tools/neovim/bin/nvim" ] || micromamba create --quiet --yes --prefix "$tools/neovim" --channel conda-forge 'nvim>=0.11'
