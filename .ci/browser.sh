#!/bin/bash
# Fetch axe-core, with which the browser tests scan each page for accessibility.
# Usage: .ci/browser.sh [ENVIRONMENT]    (default .venv). The tests also need `chromium` on the PATH.
set -euo pipefail

folder="${1:-.venv}/axe"
[ -f "$folder/node_modules/axe-core/axe.min.js" ] && exit 0

mkdir -p "$folder"
npm install --prefix "$folder" --no-save --no-audit --no-fund --ignore-scripts --silent axe-core@4.14.1
