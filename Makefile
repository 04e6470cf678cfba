PYTHON ?= python3
PORT ?= 8000
UV := .tools/bin/uv

.PHONY: run setup test lint

run: setup
	@exec .venv/bin/trail demo --port $(PORT)

setup: $(UV)
	@$(UV) sync --locked --quiet --python $(PYTHON)

test: setup
	.venv/bin/pytest

# Django's settings create their home, so the checks that load them get a scratch one.
lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/lint-imports
	export TRAIL_HOME=$$(mktemp -d); trap 'rm -rf "$$TRAIL_HOME"' EXIT; \
	.venv/bin/mypy && .venv/bin/python manage.py makemigrations --check --dry-run

$(UV):
	@echo "Installing uv and Trail's dependencies..."
	@$(PYTHON) -m venv .tools
	@.tools/bin/pip install --quiet --disable-pip-version-check "uv>=0.13,<0.14"
