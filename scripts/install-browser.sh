#!/bin/sh
# Installs Chromium for the tests unless one is found: from apt where that is possible, else Playwright's own.
set -eu
if [ -n "${CHROMIUM:-}" ] || command -v chromium || command -v chromium-browser || command -v google-chrome; then
  exit 0
fi
sh "$(dirname "$0")/apt-install.sh" chromium || .venv/bin/playwright install chromium
