PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin
READY := .venv/.ready
# --inexact leaves uv itself, and any extra installed before, in place.
SYNC := $(BIN)/uv sync --locked --inexact --compile-bytecode --python $(BIN)/python
# Buildozer has an environment of its own: it installs the build tool ninja, whose module overwrites django-ninja's.
APK_TOOLS := .buildozer/tools
BUILDOZER := . $(APK_TOOLS)/bin/activate && export PIP_CONSTRAINT="$(CURDIR)/apk/constraints.txt" && buildozer
SIGNING := P4A_RELEASE_KEYSTORE P4A_RELEASE_KEYSTORE_PASSWD P4A_RELEASE_KEYALIAS P4A_RELEASE_KEYALIAS_PASSWD
TEST_PROCESSES ?= 2
# The types of irt/deep are checked only after `make install-deep`, as they are in CI.
WITHOUT_TORCH = $(shell $(BIN)/python -c "import irt.deep as d; d.INSTALLED or print('--exclude irt/deep/ --follow-imports silent')")

# Or each process that the tests and the demo start would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-postgresql lint messages apk apk-debug install install-deep install-pyirt install-s3 install-seaweedfs install-bench

demo: $(READY)
	$(BIN)/cinq demo

test: $(READY)
	$(BIN)/pytest -n $(TEST_PROCESSES)

# The server's in-process tests once more, on the other database.
test-postgresql: $(READY)
	$(BIN)/pytest -n $(TEST_PROCESSES) --postgresql tests/server

# Some of mypy's inferences follow the order of a set, so its verdict is only repeatable with a fixed hash seed.
lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PYTHONHASHSEED=1 CINQ_HOME=.mypy_cache/home $(BIN)/mypy $(WITHOUT_TORCH)
	$(BIN)/lint-imports

messages: $(READY)
	$(BIN)/python -m tests.mobile_app.catalogues
	$(BIN)/python -m tests.server.catalogues

# Without a key, Buildozer would build to the end and leave a file that no phone installs.
apk: $(APK_TOOLS)/.ready
	@for name in $(SIGNING); do printenv $$name >/dev/null || { \
		echo "$$name is not set. docs/packaging.md says how to make a key; make apk-debug needs none." >&2; exit 1; }; done
	@test -f "$$P4A_RELEASE_KEYSTORE" || { echo "P4A_RELEASE_KEYSTORE names no file." >&2; exit 1; }
	export P4A_RELEASE_KEYSTORE="$$(realpath "$$P4A_RELEASE_KEYSTORE")" && $(BUILDOZER) android release

apk-debug: $(APK_TOOLS)/.ready
	$(BUILDOZER) android debug

install: $(READY)

# Through pip, so that its own settings can point it at a CPU build. docs/fitting.md says how.
install-deep: $(READY)
	$(BIN)/python -m pip install --quiet torch==2.13.0
	$(SYNC) --extra deep

install-pyirt: $(READY)
	$(SYNC) --extra pyirt

install-s3: $(READY)
	$(SYNC) --extra s3

# An S3 store for the tests, from conda-forge.
install-seaweedfs: .seaweedfs/bin/weed

.seaweedfs/bin/weed:
	@command -v micromamba >/dev/null || { echo "This needs micromamba. Or put SeaweedFS's weed on the PATH." >&2; exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/.seaweedfs" --override-channels --channel conda-forge seaweedfs=4.18
	echo "*" >.seaweedfs/.gitignore

install-bench: $(READY)
	$(SYNC) --group bench

$(APK_TOOLS)/.ready:
	$(PYTHON) -m venv $(APK_TOOLS)
	$(APK_TOOLS)/bin/python -m pip install --quiet buildozer==1.6.0
	touch $@

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

$(READY): pyproject.toml uv.lock | $(BIN)/uv
	$(SYNC)
	$(BIN)/python -m compileall -q irt mobile_app notions server
	touch $@
