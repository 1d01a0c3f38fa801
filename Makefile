PYTHON ?= python3
BIN := .venv/bin
export PATH := $(abspath $(BIN)):$(abspath .tools/bin):$(PATH)

.PHONY: demo test lint docs

# The faulty example is meant to exit with 1.
demo: .venv/qlint
	$(BIN)/qlint check examples/sound
	$(BIN)/qlint check examples/faulty; test $$? -eq 1

test: .venv/qlint-dev
	$(BIN)/pytest -q -n auto $(PYTEST_FLAGS)

lint: .venv/qlint-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/qlint
	$(BIN)/python -m tools.rule_pages

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/qlint: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/qlint-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch .venv/qlint $@
