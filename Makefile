# `make demo` and `make test` each do all their own set-up, in .venv.
PYTHON ?= python3
# On Linux the default torch wheel brings several GB of GPU libraries. To get the CPU-only one, set this to the
# index that https://pytorch.org/get-started/locally/ gives for "CPU".
TORCH_INDEX ?=

BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint models lock

demo: .venv/installed
	$(BIN)/factreply demo

test: .venv/installed-dev models
	$(BIN)/python -m pytest $(TESTS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Tests can't reach the network, so the pretrained models are fetched first.
models: .venv/installed
	$(BIN)/factreply models

# Pins what .venv holds now.
lock:
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "factreply needs Python 3.11 or newer: make PYTHON=python3.11 $(MAKECMDGOALS)")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) $(if $(TORCH_INDEX),--extra-index-url $(TORCH_INDEX)) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable '.[dev,postgresql]'
	touch $@
