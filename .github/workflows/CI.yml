name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 75
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - name: Lint, types and tests
        run: bash .ci/run
      - name: Audit
        if: ${{ !cancelled() }}
        run: |
          mkdir reports
          make audit ARGS="examples/engine.py --json reports/audit.json --html reports/audit.html --markdown $GITHUB_STEP_SUMMARY"
      - name: Certificate
        if: ${{ !cancelled() }}
        run: |
          .venv/bin/bidcheck certify reports/proof
          python -I -S reports/proof/check.py reports/proof/certificate.json
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: audit-python-${{ matrix.python }}
          path: reports/

  other-systems:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - run: python -m pip install -e ".[test]"
      - name: Processes, files and the terminal
        run: python -m pytest -n auto -m system
      - name: Audit
        if: ${{ !cancelled() }}
        run: bidcheck audit examples/engine.py
