PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: audit test test-all test-windows deep lint bench

# make audit ARGS="examples/engine.py --html report.html"
audit: $(VENV)/has-bidcheck
	$(BIN)/bidcheck audit $(ARGS)

test: $(VENV)/has-test
	$(BIN)/pytest -n auto $(ARGS)

test-all: $(VENV)/has-test
	$(BIN)/pytest -n auto -m "" --hypothesis-profile full $(ARGS)

test-windows: $(VENV)/has-test
	.ci/wine pytest -n auto -m system $(ARGS)

deep: $(VENV)/has-test
	$(BIN)/pytest -n auto -m hypothesis --hypothesis-profile deep $(ARGS)

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright --pythonpath $(BIN)/python --pythonplatform Linux
	$(BIN)/pyright --pythonpath $(BIN)/python --pythonplatform Windows

bench: $(VENV)/has-test
	$(BIN)/python benchmarks/run.py $(ARGS)
	$(BIN)/python benchmarks/workers.py

$(VENV)/has-bidcheck: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/has-test: $(VENV)/has-bidcheck
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@

$(VENV)/has-lint: $(VENV)/has-bidcheck
	$(BIN)/python -m pip install --quiet --editable ".[lint]"
	touch $@
