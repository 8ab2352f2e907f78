#!/bin/bash
# AgentDojo, whose harness is tested on a few tasks.
set -euo pipefail
home=${SHIO_TOOLS:-$HOME/.cache/shio-tools}/agentdojo
[ -d "$home" ] && "$home/bin/python" -c "import agentdojo" && exit 0
python3 -m venv "$home"
"$home/bin/pip" install --quiet agentdojo==0.1.35
