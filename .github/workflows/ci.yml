name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/huggingface
            ~/.cache/pip
          key: caches-${{ hashFiles('constraints.txt', 'model/names.py') }}
      - run: bash .ci/run
        env:
          # Set this repository variable to PyTorch's CPU index to skip several GB of GPU libraries.
          PIP_EXTRA_INDEX_URL: ${{ vars.TORCH_INDEX }}
