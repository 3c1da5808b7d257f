PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint audit audit-full bench pins lock

demo: $(VENV)/.product
	$(BIN)/deskwork demo

test: $(VENV)/.tools
	$(BIN)/pytest --quiet --numprocesses auto --maxprocesses 8

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Every scenario on seeds 0-2 in all languages, with a sample of each row's attempts.
audit: $(VENV)/.product
	$(BIN)/deskwork audit --lang all

# Every scenario on one seed, with every attempt.
audit-full: $(VENV)/.product
	$(BIN)/deskwork audit --seeds 1 --full

bench: $(VENV)/.tools
	for name in engine documents server report; do $(BIN)/python -m benchmarks.$$name || exit; done

# After a deliberate change to a task, a tool or the world.
pins: $(VENV)/.tools
	$(BIN)/python -m tests.suites.pins

# After a change to the dependencies. It needs uv.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		--output-file constraints.txt pyproject.toml

$(VENV)/.product: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	touch $@

$(VENV)/.tools: $(VENV)/.product
	$(INSTALL) --editable '.[dev]'
	touch $@
