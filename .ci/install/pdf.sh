#!/usr/bin/env bash
# Three producers of PDFs, for the test of visible and hidden text: LibreOffice, Chromium and reportlab.
set -euo pipefail
tools="${SHIO_TOOLS:-$HOME/.cache/shio-tools}"

if ! command -v soffice >/dev/null || ! command -v chromium >/dev/null; then
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get -o DPkg::Lock::Timeout=600 update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -qq -y \
    --no-install-recommends libreoffice-writer chromium fonts-dejavu-core >/dev/null
fi

if ! "$tools/pdf/bin/python" -c "import reportlab" 2>/dev/null; then
  python3 -m venv "$tools/pdf"
  "$tools/pdf/bin/pip" install -q "reportlab>=4,<5"
fi
mkdir -p "$tools/bin"
printf '#!/bin/sh\nexec "%s/pdf/bin/python" "$@"\n' "$tools" >"$tools/bin/python-reportlab"
chmod +x "$tools/bin/python-reportlab"
