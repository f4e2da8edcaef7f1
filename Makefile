PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.DEFAULT_GOAL := help
.PHONY: help setup reproduce reproduce-all verify bench test test-slow test-floors check lock

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-14s %s\n", $$1, $$2}' Makefile

setup: $(READY) ## Create .venv with the locked versions

$(READY): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "uscboost needs Python 3.11 or later: try make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	test -x $(BIN)/uv || $(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --require-hashes -r requirements.lock
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --no-build-isolation -e .
	touch $@

reproduce: $(READY) ## Run the paper's experiment into results/paper (with ARGS="...": into a new folder)
	$(BIN)/uscboost run $(if $(ARGS),$(ARGS),out=results/paper)

reproduce-all: reproduce ## Regenerate every committed result (about 70 minutes on two cores)
	for experiment in origins stand_ins thresholds readings sampling cost noise robust field; do \
		$(BIN)/uscboost run experiment=$$experiment out=results/$$experiment || exit; \
	done
	$(BIN)/python scripts/gather_claims.py
	$(BIN)/uscboost report results/paper

verify: $(READY) ## Fit the paper's experiment again, uncached, and compare with results/paper
	$(BIN)/uscboost verify results/paper

bench: $(READY) ## Measure speed and memory beside peer libraries (ARGS="small large" picks parts)
	$(BIN)/python scripts/benchmark.py $(ARGS)

test: $(READY) ## Run the tests, but for the slow ones
	$(BIN)/pytest -q -n 2 --dist worksteal -m "not slow"

test-slow: $(READY) ## Run those: the browser, other processes, simulations and the full-size baselines
	$(BIN)/pytest -q -n 2 --dist worksteal -m slow

test-floors: $(READY) ## Run all tests on the oldest versions that pyproject.toml allows
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-floors
	$(BIN)/uv pip install --quiet --python .venv-floors --resolution lowest-direct -e ".[boosters,dask,dev]"
	.venv-floors/bin/pytest -q -n 2 --dist worksteal

check: $(READY) ## Run ruff on all code, mypy on the source, and the check of its layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

lock: $(READY) ## Rewrite requirements.lock from pyproject.toml
	$(BIN)/uv pip compile --quiet --universal --generate-hashes --no-header --all-extras \
		--python-version 3.11 pyproject.toml -o requirements.lock
