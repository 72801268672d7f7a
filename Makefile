PYTHON ?= python3
BIN := .venv/bin
PARALLEL := -n logical --maxprocesses 4 --dist worksteal

.PHONY: run test test-slow test-services lint bench setup

run:
	@PYTHON="$(PYTHON)" sh scripts/prepare-venv
	@exec $(BIN)/hegemon serve --demo $(ARGS)

test: setup
	$(BIN)/pytest -m "not services and not slow" $(PARALLEL) $(ARGS)

test-slow: setup
	$(BIN)/pytest -m "slow and not services" $(PARALLEL) $(ARGS)

test-services: test-slow
	$(BIN)/pytest -m "services and not alone" $(PARALLEL) $(ARGS)
	$(BIN)/pytest -m "services and alone" $(ARGS)
	$(BIN)/python -m tests.servers $(BIN)/pytest -m "database and not services" $(PARALLEL)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	@$(BIN)/python -m pip install --quiet --no-deps --requirement benchmarks/peers.txt
	@$(BIN)/python -m benchmarks

setup:
	@PYTHON="$(PYTHON)" sh scripts/prepare-venv dev
