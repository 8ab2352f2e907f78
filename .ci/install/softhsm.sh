#!/bin/bash
# SoftHSM and pkcs11-tool, against which the external signer is tested.
set -euo pipefail
command -v softhsm2-util >/dev/null && command -v pkcs11-tool >/dev/null && exit 0
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
$sudo apt-get -qq -o DPkg::Lock::Timeout=300 update
$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install -y --no-install-recommends softhsm2 opensc >/dev/null
