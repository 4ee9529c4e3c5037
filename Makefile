# docs/building.md and docs/maintainers.md explain these targets.
PYTHON ?= python3
# Colab's Python. uv finds it on the machine, or downloads it.
COLAB_PYTHON ?= 3.13

BIN := .venv/bin
UV := $(BIN)/uv
INSTALL := $(UV) pip install --quiet --compile-bytecode
PYTEST := $(BIN)/pytest -n logical --dist worksteal
export UV_SYSTEM_CERTS := 1

.PHONY: site serve lint ruff check test links colab versions field-test benchmark lock add browser-python \
	browser-notebooks

site: .venv/ready
	$(BIN)/course build

serve: .venv/ready
	$(BIN)/course serve

# The site then holds the browser's Python itself. FROM may name a folder or archive at hand.
browser-python: .venv/ready
	$(BIN)/course browser-python $(FROM)
	$(BIN)/course build

lint: ruff
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

ruff: .venv/ready
	$(BIN)/ruff check . $(wildcard labs/checks/*.py)
	$(BIN)/ruff format --check --exclude '*.md' . $(wildcard labs/checks/*.py)
	nice $(BIN)/python scripts/lint_pages.py

# All that must pass before the site is published. What has passed as it is, is not checked again.
# The site takes longest, so the two jobs beside it run under `nice`.
check: .venv/ready
	@$(MAKE) --no-print-directory --jobs 3 site ruff colab
	$(PYTEST) --changed tests/site tests/browser

test: site colab
	$(PYTEST)

links: site
	$(BIN)/python scripts/check_links.py

# .venv-colab, with Colab's library versions. `course grade` makes it in the same way.
colab: .venv/ready
	@nice $(BIN)/python -m dmbook.grade.colab

# Every page, with its assertions and checks, on Colab's and on the newest libraries.
versions: colab
	$(UV) venv --quiet --clear --python $(COLAB_PYTHON) .venv-newest
	$(INSTALL) --python .venv-newest --refresh --editable . -r libraries.txt ipykernel
	$(BIN)/python scripts/run_on.py .venv-colab .venv-newest

# Every notebook that runs in the browser, with its assertions and checks, on that Python.
# It needs Node, and leaves the copy that `make browser-python` makes.
browser-notebooks: .venv/ready
	$(BIN)/course browser-python $(FROM)
	$(BIN)/python scripts/run_in_browser_python.py

# The lab that downloads its data and model, which neither the build nor the tests run.
field-test: .venv/ready .venv-field/ready
	$(BIN)/python scripts/field_test.py .venv-field

benchmark: check
	$(BIN)/python scripts/benchmark.py

LOCK := $(UV) pip compile --quiet --universal --python-version 3.11 --all-extras \
	--no-annotate --no-header pyproject.toml libraries.txt --output-file requirements.lock

# Moves every library to its newest version.
lock: .venv/ready
	$(LOCK) --upgrade

# make add LIBRARY=seaborn. The lock is its own limit, so that no other library moves.
add: .venv/ready
	@test -n "$$LIBRARY" || { echo "Name it: make add LIBRARY=seaborn"; exit 1; }
	printf '%s\n' $$LIBRARY | $(LOCK) --constraint requirements.lock -
	@for name in $$LIBRARY; do grep -qixF -- "$$name" libraries.txt || echo "$$name" >> libraries.txt; done
	$(INSTALL) --python .venv --requirement requirements.lock
	@touch .venv/ready
	@echo "Added. Commit libraries.txt and requirements.lock."

.venv/ready: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "$(PYTHON) is not Python 3.11 or later. Name one: make PYTHON=python3.11"; exit 1; }
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock uv
	$(INSTALL) --python .venv --requirement requirements.lock --editable .
	touch $@

.venv-field/ready: colab-versions.txt scripts/field-test.txt .venv/ready
	$(UV) venv --quiet --clear --python $(COLAB_PYTHON) .venv-field
	$(INSTALL) --python .venv-field -r colab-versions.txt -r scripts/field-test.txt
	touch $@
