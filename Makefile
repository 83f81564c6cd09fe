PYTHON ?= python3
PORT ?= 8000
EXTRAS ?= models,services,dev
TORCH := torch==2.13.0

BIN := .venv/bin
INSTALLED := .venv/.installed
# The tests of the services look here for the programs that Debian lacks.
PROGRAMS := .venv/programs
# The install copies the demo, so it is repeated when the demo changes.
DEMO := $(wildcard fixtures/*.json*) fixtures/media $(wildcard fixtures/media/*)

.PHONY: help install demo test test-services stored-formats lint lint-js bench constraints python

help:
	@echo "make demo            serve the demo project (PORT=$(PORT))"
	@echo "make test            run the tests (ARGS go to pytest)"
	@echo "make test-services   run those that use a database on PostgreSQL, with Redis and S3"
	@echo "make stored-formats  keep a sample of each stored format, for later versions to open"
	@echo "make lint            check the Python"
	@echo "make lint-js         check the JavaScript and CSS (needs Node)"
	@echo "make bench           time Earmark beside Label Studio, or at several sizes (ARGS=--help)"
	@echo "make install         install into .venv, as the targets above do when they need to"
	@echo "make constraints     pin the newest versions that pyproject.toml allows"

install: $(INSTALLED)

demo: $(INSTALLED)
	EARMARK_HOME="$${EARMARK_HOME:-$$PWD/.earmark-demo}" $(BIN)/earmark demo --port $(PORT)

test: $(INSTALLED)
	$(BIN)/pytest $(ARGS)

test-services: $(INSTALLED) | $(PROGRAMS)/bin/weed
	$(BIN)/python -m tests.services $(BIN)/pytest -m "database or services" $(ARGS)

stored-formats: $(INSTALLED)
	$(BIN)/python -m tests.stored.write

# mypy and makemigrations load the settings, which would otherwise open the real data folder.
lint: $(INSTALLED)
	$(BIN)/ruff check --output-format=concise
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-logo
	EARMARK_HOME=.venv/lint-home $(BIN)/mypy
	EARMARK_HOME=.venv/lint-home $(BIN)/earmark makemigrations --check --dry-run

lint-js: node_modules/.package-lock.json
	npm run --silent check

bench: $(INSTALLED)
	@$(BIN)/python -m benchmarks $(ARGS)

# A local suffix such as +cpu names one platform's build, so it is dropped.
constraints: | python
	@set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	$(PYTHON) -m venv "$$scratch"; \
	"$$scratch/bin/pip" install -qq --no-compile ".[models,services,dev]" $(TORCH); \
	"$$scratch/bin/pip" list --format=freeze --exclude earmark --exclude pip --exclude setuptools > "$$scratch/pins"; \
	{ echo '# The tested versions. `make constraints` writes this file.'; sed 's/+.*//' "$$scratch/pins"; } > constraints.txt
	@echo "Wrote constraints.txt."

$(INSTALLED): pyproject.toml constraints.txt $(DEMO) | $(BIN)/pip
	@echo "Installing into .venv. The first time takes a few minutes."
	$(BIN)/pip install -qq --constraint constraints.txt --editable ".[$(EXTRAS)]"
	@touch $@

$(PROGRAMS)/bin/weed: | $(BIN)/pip
	@command -v micromamba >/dev/null || { \
	echo "SeaweedFS, Caddy and Compose come from conda-forge. Install micromamba first." >&2; exit 1; }
	micromamba create --quiet --yes --prefix "$(CURDIR)/$(PROGRAMS)" --override-channels --channel conda-forge \
	seaweedfs caddy docker-compose

$(BIN)/pip:
	@$(MAKE) --no-print-directory python
	$(PYTHON) -m venv .venv

python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	echo "Earmark needs Python 3.11 or later, and $(PYTHON) is older or missing." \
	"Name another, as in: make demo PYTHON=python3.12" >&2; exit 1; }

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund
