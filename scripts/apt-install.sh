#!/bin/sh
# Usage: apt-install.sh PACKAGE...
# Installs those of these Debian packages that are missing. Fails if that takes root or apt and we lack either.
set -eu
missing=
for package in "$@"; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0
if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
  echo "Not installing$missing: that needs root and apt." >&2
  exit 1
fi
apt-get update -qq
# shellcheck disable=SC2086  # one word a package
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing
