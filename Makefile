# Every target sets up what it needs: a virtual environment in .venv and, on Debian or Ubuntu,
# any system package that is missing.
PYTHON ?= python3
BIN := .venv/bin
NEED := sh scripts/system-packages
CORE := $(shell find csrc -name '*.[ch]') setup.py pyproject.toml
C_TOOLS := gcc=gcc libc6-dev libstb-dev clang=clang libclang-rt-dev
CROSS_TOOLS := gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user=qemu-aarch64 \
    gcc-mingw-w64-x86-64-win32=x86_64-w64-mingw32-gcc wine64

.PHONY: demo test notebooks benchmark benchmark-tools test-c test-portability fuzz clean
# Targets share apt, the virtual environment and build/c.
.NOTPARALLEL:

demo: .venv/built
	$(BIN)/dynatlas demo -o demo

test: .venv/built .venv/test-tools
	$(BIN)/python -m pytest

# The core without Python: see tests/c.
test-c:
	@$(NEED) $(C_TOOLS)
	$(MAKE) -s -C tests/c same-clang same-address same-thread faults

test-portability:
	@$(NEED) $(C_TOOLS) $(CROSS_TOOLS)
	$(MAKE) -s -C tests/c same-arm same-windows

fuzz:
	@$(NEED) $(C_TOOLS)
	$(MAKE) -s -C tests/c fuzz

notebooks: .venv/built .venv/test-tools
	$(BIN)/python notebooks/run.py

benchmark: benchmark-tools
	@$(NEED) wesnoth-1.16-data
	$(BIN)/python benchmarks/everything.py

benchmark-tools: .venv/built
	@$(NEED) nodejs=node npm=npm cargo=cargo \
	    supertux-data pingus-data freeciv-data tango-icon-theme
	$(BIN)/pip install -q --group benchmarks
	cd benchmarks/peers && npm install --no-audit --no-fund

clean:
	rm -rf .venv build dist demo python/*.egg-info python/dynatlas/*.so

.venv/created:
	@$(NEED) python3=$(PYTHON) gcc=cc libc6-dev libstb-dev
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || $(NEED) python3-venv
	@test -f "$$($(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h" \
	    || $(NEED) python3-dev
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q 'pip>=25.1'
	@touch $@

.venv/built: .venv/created $(CORE)
	$(BIN)/pip install -q --editable .
	$(BIN)/python -m compileall -q python
	@touch $@

# Real consumers judge our output: engines under Node and Chromium, and shaders on Mesa.
.venv/test-tools: .venv/created pyproject.toml tests/consumers/package.json
	@$(NEED) nodejs=node npm=npm chromium=chromium supertux-data \
	    libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri libgles2
	$(BIN)/pip install -q --group test
	cd tests/consumers && npm install --ignore-scripts --no-audit --no-fund
	@touch $@
