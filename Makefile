# Each target first installs what it needs into .venv. PYTHON must be 3.11 to 3.14.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run demo test lint install install-dev

run: install
	$(BIN)/handfont serve $(ARGS)

demo: install
	$(BIN)/handfont demo $(ARGS)

test: install-dev
	$(BIN)/python -m pytest $(ARGS)

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Users get a normal install. Once `make test` has made an editable one, that is kept and brought up to date.
install: $(wildcard .venv/installed-dev)
	@$(PYTHON) install/start.py --env .venv --install-only

install-dev: .venv/installed-dev

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "handfont needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
