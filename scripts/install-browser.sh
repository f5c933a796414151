#!/bin/sh
# Installs Chromium for the tests unless one is found: from apt where that is possible, else Playwright's own.
set -eu
if [ -n "${CHROMIUM:-}" ] || command -v chromium || command -v chromium-browser || command -v google-chrome; then
  exit 0
fi
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium && exit 0
fi
.venv/bin/playwright install chromium
