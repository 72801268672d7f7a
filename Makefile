PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-services lint setup

run:
	@PYTHON="$(PYTHON)" sh scripts/prepare-venv
	@exec $(BIN)/hegemon serve --demo $(ARGS)

test: setup
	$(BIN)/pytest -m "not services" -n auto --maxprocesses 4 $(ARGS)

# One process: these tests watch clocks and containers, and would disturb each other.
test-services: setup
	$(BIN)/pytest -m services $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup:
	@PYTHON="$(PYTHON)" sh scripts/prepare-venv dev
