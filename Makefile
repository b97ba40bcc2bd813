PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint install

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

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

# --inexact leaves uv itself, and any extra installed by hand, in place.
$(READY): pyproject.toml uv.lock | $(BIN)/uv
	$(BIN)/uv sync --locked --inexact --compile-bytecode --python $(BIN)/python
	touch $@
