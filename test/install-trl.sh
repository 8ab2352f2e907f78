#!/usr/bin/env bash
# Python with PyTorch for the CPU and TRL, for the slow training test.
set -euo pipefail
home="${SHIO_TOOLS:-$HOME/.cache/shio-tools}/trl"
[ -x "$home/bin/python3" ] || micromamba create --yes --quiet --prefix "$home" --channel conda-forge python=3.11 pip pytorch-cpu
"$home/bin/python3" -m pip show --quiet trl 2>/dev/null || "$home/bin/python3" -m pip install --quiet "trl>=1"
