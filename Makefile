PYTHON ?= python3
PYTHONS ?= $(PYTHON)
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

# After changing a version, remove that harness's folder from .harnesses.
HARNESSES ?= hermes openclaw qwenpaw codex opencode
hermes_package := hermes-agent[mcp,acp]==0.19.0
qwenpaw_package := qwenpaw==2.2.2
openclaw_package := openclaw@2026.9.6
codex_package := @openai/codex@0.177.3
opencode_package := opencode-ai@1.19.5
NPM := PATH="$(CURDIR)/.harnesses/node/bin:$$PATH" npm --no-audit --no-fund --no-update-notifier

ALONE := bwrap --dev-bind / / --unshare-net

.PHONY: demo test scenarios installs lint audit audit-quick harnesses bench pins lock

demo: $(VENV)/.product
	$(BIN)/deskwork demo

test: $(VENV)/.tools
	$(BIN)/pytest --quiet --numprocesses auto --maxprocesses 8

# Solves every scenario in each language, and compares every default task with its pin.
scenarios: $(VENV)/.tools
	$(BIN)/pytest --quiet --numprocesses auto --maxprocesses 8 tests/suites/every_scenario.py

# Installs a wheel and a git URL outside the checkout, with each of PYTHONS, and runs the demo there.
installs: $(VENV)/.tools
	PYTHONS="$(PYTHONS)" $(BIN)/pytest --quiet tests/installs.py

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Every scenario on seeds 0-2 in all languages, with a sample of each row's attempts.
# Then the documents suite's files go through LibreOffice.
audit: $(VENV)/.tools
	$(BIN)/deskwork audit --lang all
	$(BIN)/pytest --quiet tests/suites/resaved.py

# Every scenario once, as CI does.
audit-quick: $(VENV)/.product
	$(BIN)/deskwork audit --seeds 0

# Installs the outside harnesses into .harnesses, and has each replay the reference inside the sandbox.
harnesses: $(VENV)/.tools $(HARNESSES:%=.harnesses/%/.installed)
	HARNESSES="$(HARNESSES)" $(BIN)/pytest --quiet tests/harnesses/outside/real_harnesses.py

# The peers run with no network but loopback, so this needs Linux and bubblewrap.
bench: $(VENV)/.tools .peers/inspect/.installed .peers/appworld/.installed
	$(ALONE) $(BIN)/python -m benchmarks.beside
	for name in scale engine suites documents server report; do $(BIN)/python -m benchmarks.$$name || exit; done

# After a deliberate change to a task, a tool or the world.
pins: $(VENV)/.tools
	$(BIN)/python -m tests.suites.pins
	$(BIN)/python -m tests.reference_pages
	$(BIN)/python -m tests.public_names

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

.peers/inspect/.installed:
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet inspect-ai==0.3.298 openai
	touch $@

.peers/appworld/.installed:
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet appworld==0.1.3 'click<8.2'
	cd $(@D) && APPWORLD_CACHE=cache $(ALONE) bin/appworld install
	touch $@

.harnesses/hermes/.installed .harnesses/qwenpaw/.installed: .harnesses/%/.installed:
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet '$($*_package)'
	touch $@

# Of all the packages' install scripts, only the harness's own is run.
.harnesses/openclaw/.installed .harnesses/codex/.installed .harnesses/opencode/.installed: \
		.harnesses/%/.installed: .harnesses/node/.installed
	$(NPM) install --global --prefix $(@D) --ignore-scripts '$($*_package)'
	$(NPM) run postinstall --if-present --prefix $(@D)/lib/node_modules/$$(echo '$($*_package)' | sed 's/@[^@]*$$//')
	touch $@

# OpenClaw needs Node 24.16 or newer. It comes from conda-forge when PATH has none.
.harnesses/node/.installed:
	node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 1000 + b < 24016 ? 1 : 0)' \
		|| micromamba create --yes --quiet --prefix $(CURDIR)/$(@D) --channel conda-forge 'nodejs>=24.16,<25'
	mkdir -p $(@D) && touch $@
