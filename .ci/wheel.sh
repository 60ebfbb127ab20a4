#!/usr/bin/env bash
# Builds the wheel, installs it in a new environment outside the checkout, and has it draft a reply and
# serve the demo. Then the demo again, installed from the checkout's git URL.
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

first = json.load(open("drafts.json"))["drafts"][0]
assert first["origin"] == "fcrg" and "https://example.org/bicycles" in first["text"], first
print("The wheel drafts:", first["text"])
PY

serve_demo() {
    env/bin/python - <<'PY'
import subprocess

import requests

with subprocess.Popen(["env/bin/factreply", "demo"], stdout=subprocess.PIPE, text=True) as demo:
    try:
        link = next(line.strip() for line in demo.stdout if line.startswith("http"))
        page = requests.Session().get(link, timeout=60)
    finally:
        demo.terminate()
assert page.ok and "Port Sorrel" in page.text, page.status_code
print("The installed demo serves its queue.")
PY
}

serve_demo
env/bin/pip install --quiet --no-deps --force-reinstall "git+file://$checkout"
serve_demo
