PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo run test test-postgres test-browser test-install lint bench screenshots odds migration

demo: .venv/has-demo
	$(BIN)/tenfold demo $(ARGS)

run: .venv/has-postgres
	$(BIN)/tenfold $(ARGS)

test: .venv/has-dev
	$(BIN)/pytest -q -n auto --maxprocesses 4 $(ARGS)

test-postgres: .venv/has-dev
	tests/with-postgres.sh $(BIN)/pytest -q -n auto --maxprocesses 4 --ignore tests/rules $(ARGS)

test-browser: .venv/has-dev
	$(BIN)/pytest -q -m browser

test-install: .venv/has-dev
	$(BIN)/pytest -q -m install

lint: .venv/has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-dev
	DURABLE=on tests/with-postgres.sh $(BIN)/python -m tests.bench $(ARGS)

screenshots: .venv/has-dev
	$(BIN)/python -m tests.manual.screenshots $(ARGS)

odds: .venv/has-dev
	$(BIN)/python -m tests.manual.odds

# make migration ID=0002 NAME="Add a column"
migration: .venv/has-dev
	url=sqlite:///$$(mktemp -d)/scratch.db && \
	$(BIN)/alembic -x url=$$url upgrade head && \
	$(BIN)/alembic -x url=$$url revision --autogenerate --rev-id "$(ID)" -m "$(NAME)"

# One marker for each extra that has been installed.
.venv/has-%: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tenfold needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[$*]'
	touch $@
