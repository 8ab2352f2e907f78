#!/bin/sh
# A Shio signer for a PKCS#11 token: SHIO_SIGNING_KEY="command:sh softhsm-signer.sh"
set -eu
token() { pkcs11-tool --module "$PKCS11_MODULE" --id 01 "$@"; }
case $1 in
  public-key) cat "$SIGNER_PUBLIC_KEY" ;;
  sign) token --login --pin env:TOKEN_PIN --sign --mechanism EDDSA ;;
esac
