#!/usr/bin/env bash
# Builds the wheel, installs it in a new environment outside the checkout, and has it draft a reply.
set -euo pipefail
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

.venv/bin/python -m build --wheel --outdir "$scratch" . >/dev/null
cd "$scratch"
"$checkout/.venv/bin/python" -m venv env
env/bin/pip install --quiet --no-compile --constraint "$checkout/constraints.txt" ./*.whl
FACTREPLY_HOME=$scratch/home env/bin/factreply draft --json \
    --post 'The mayor has banned bicycles in Port Sorrel!' \
    --article '{"url": "https://example.org/bicycles", "publisher": "Harbour Check", "rating": "False",
                "claim": "The mayor banned bicycles in Port Sorrel.",
                "text": "Cycling remains legal on every street in Port Sorrel except Quay Lane."}' >drafts.json
env/bin/python - <<'PY'
import json
from importlib.resources import files

first = json.load(open("drafts.json"))["drafts"][0]
assert first["origin"] == "fcrg" and "https://example.org/bicycles" in first["text"], first
assert (files("bot.demo") / "cases.toml").is_file() and (files("bot.web") / "templates").is_dir()
print("The wheel drafts:", first["text"])
PY
