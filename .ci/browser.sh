#!/bin/bash
# Install Chromium for the browser tests, and axe-core, with which they scan each page for accessibility.
# Usage: .ci/browser.sh [ENVIRONMENT]    (default .venv)
set -euo pipefail

for program in chromium npm; do
    command -v "$program" >/dev/null || bash "$(dirname "$0")/apt.sh" "$program"
done

folder="${1:-.venv}/axe"
[ -f "$folder/node_modules/axe-core/axe.min.js" ] && exit 0

mkdir -p "$folder"
npm install --prefix "$folder" --no-save --no-audit --no-fund --ignore-scripts --silent axe-core@4.14.1
