PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint hdl

demo: .venv/ready
	@$(BIN)/python examples/dew_point_table.py build/dew_point.csv
	@$(BIN)/f3hw build build/dew_point.csv -o build/demo --max-rmse 0.2

test: .venv/ready
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

hdl: .venv/ready
	$(BIN)/python hdl/generate.py

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
