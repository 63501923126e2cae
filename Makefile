PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/ready  ## Build a dew-point core into build/demo
	@$(BIN)/python examples/dew_point_table.py build/dew_point.csv
	@$(BIN)/f3hw build build/dew_point.csv -o build/demo --bits 10

test: .venv/ready
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --editable '.[dev]'
	@touch $@
