PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin
READY := .venv/.ready
# --inexact leaves uv itself, and any extra installed before, in place.
SYNC := $(BIN)/uv sync --locked --inexact --compile-bytecode --python $(BIN)/python

.PHONY: demo test lint install install-pyirt install-bench

demo: $(READY)
	$(BIN)/cinq demo

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	CINQ_HOME=.mypy_cache/home $(BIN)/mypy
	$(BIN)/lint-imports

install: $(READY)

install-pyirt: $(READY)
	$(SYNC) --extra pyirt

install-bench: $(READY)
	$(SYNC) --group bench

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

$(READY): pyproject.toml uv.lock | $(BIN)/uv
	$(SYNC)
	touch $@
