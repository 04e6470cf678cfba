PYTHON ?= python3
PORT ?= 8000
UV := .tools/bin/uv
# The summary names what was skipped and why, such as the tests that need Chromium or PgBouncer.
PYTEST := .venv/bin/pytest -rfEs --numprocesses auto --maxprocesses 8 --dist loadfile --no-loadscope-reorder

.PHONY: run setup test test-slow drill test-model lint python-version

run: setup
	@exec .venv/bin/trail demo --port $(PORT)

setup: python-version $(UV)
	@# The first time takes minutes, so it shows what it downloads.
	@$(UV) sync --locked $$(test -x .venv/bin/trail && echo --quiet) --python $(PYTHON)
	@.venv/bin/python -m compileall -q trail curation wiki sources tenants

test: setup
	$(PYTEST) -m "not slow and not drill"

# The tests that start servers, PgBouncer or a browser, and the longer runs of random or large cases.
test-slow: setup
	$(PYTEST) -m slow

# Kills Trail's processes during an import, and checks that nothing is lost. See docs/benchmarks.md.
drill: setup
	.venv/bin/pytest -m drill tests/trail/test_drill.py

# Compiles, revises and asks against the endpoint in OPENAI_BASE_URL, with TRAIL_MODEL. See docs/models.md.
test-model: setup
	.venv/bin/python benchmarks/model.py

# Django's settings create their home, so the checks that load them get a scratch one.
lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/lint-imports
	export TRAIL_HOME=$$(mktemp -d); trap 'rm -rf "$$TRAIL_HOME"' EXIT; \
	.venv/bin/mypy && .venv/bin/python manage.py makemigrations --check --dry-run

python-version:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	echo "Trail needs Python 3.11 or later, and '$(PYTHON)' is missing or older. Name one: make PYTHON=python3.11" >&2; \
	exit 1; }

$(UV): | python-version
	@echo "Installing uv and Trail's dependencies. The first time, this can take a few minutes."
	@$(PYTHON) -m venv .tools
	@.tools/bin/pip install --quiet --disable-pip-version-check "uv>=0.13,<0.14"
