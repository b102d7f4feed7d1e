PYTHON ?= python3
BIN := .venv/bin
# Not from the environment, where some shells and conda keep other things under this name.
HOST = 127.0.0.1
PORT ?= 8000

.PHONY: install install-dev run run-cluster test test-models chaos bench lint platforms constraints

install:
	@$(PYTHON) -m dev.install run

install-dev:
	@$(PYTHON) -m dev.install test $(EXTRA_GROUPS)

run: install
	@exec $(BIN)/gistmill serve --host $(HOST) --port $(PORT)

run-cluster:
	@$(PYTHON) -m dev.install cluster
	@exec $(BIN)/python -m dev.cluster --host $(HOST) --port $(PORT)

test: install-dev
	$(BIN)/pytest --numprocesses 3 --dist loadgroup

# SIZE=1.7B makes the larger language model, which the benchmarks use.
test-models: install-dev
	@$(BIN)/python -m dev.stand_ins $(SIZE)

chaos: install-dev
	$(BIN)/python -m dev.chaos

# PEER names a folder in which to keep the transformers peer, which is otherwise installed anew.
bench:
	@test -n "$(DATA)" || { echo "Name the data folder: make bench DATA=..."; exit 2; }
	@$(PYTHON) -m dev.install bench
	$(BIN)/python -m benchmarks.features $(DATA) --output benchmarks/results.md \
		$(if $(PEER),--peer $(PEER))
	$(BIN)/python -m benchmarks.service $(DATA)

lint: install-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

platforms: install-dev
	$(BIN)/python -m dev.platforms

constraints:
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --all-extras \
		--group dev --group bench --no-header --no-annotate -o constraints.txt
