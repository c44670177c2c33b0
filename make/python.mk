# The Python package. The first recipe that needs PYTHON sets up the tools.
PYTHON = $(eval PYTHON := $(or $(shell scripts/python-env.sh),$(error The Python tools are missing))/bin/python)$(PYTHON)
# Runs Python on the source tree and the library of `make lib`.
PYTHON_IN_TREE = PYTHONDONTWRITEBYTECODE=1 PYTHONPATH='$(CURDIR)/python/src' ASCFAST_LIBRARY="$$(echo '$(CURDIR)'/build/libascfast/lib/libascfast.*)" $(PYTHON)

.PHONY: lint-python test-python bench-python

lint-python:
	$(PYTHON) -m ruff check --no-cache --config python/ruff.toml .
	$(PYTHON) -m ruff format --no-cache --config python/ruff.toml --exclude '*.md' --check .
	cd python && $(PYTHON) -m mypy

test-python: lint-python lib build
	cd python && PATH='$(CURDIR)/bin':"$$PATH" $(PYTHON_IN_TREE) -m pytest -q

# BINDINGFLAGS narrows it, as in BINDINGFLAGS='fit predict --rows 50000'.
bench-python: build/c/bench
	go build -tags '$(TAGS)' -o build/c/ ./cmd/libascfast/internal/baseline
	$(PYTHON_IN_TREE) python/bench.py $(BINDINGFLAGS)
