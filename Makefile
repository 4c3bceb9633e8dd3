PYTHON ?= python3
WORKERS ?= 2
# More for the command behind `make soc`, `make mbedtls`, `make fpga` or `make asic`.
OPTIONS ?=

# Each stamp is named after all that its step depends on, so a change makes the step run again.
checksum = $(firstword $(shell { $(1); pwd -P; } | cksum))
venv_stamp = .venv/stamp-venv-$(call checksum,echo $(1))

# The program that installs from conda-forge. `make setup CONDA=` takes everything from PyPI, and
# later runs keep to that. The environment has no say: some CI services put a folder in $CONDA.
CONDA := $(if $(wildcard $(call venv_stamp,pypi)),,$(firstword \
    $(foreach name,micromamba mamba conda,$(shell command -v $(name)))))

# The Python pins are in pyproject.toml.
CONDA_PINS := verilator=5.052 yosys=0.69 iverilog=13_0
C_PINS := clang=22.1.0 clangxx=22.1.0 compiler-rt=22.1.0 lld=22.1.6 valgrind=3.27.1 \
    cppcheck=2.20.1 gmp=6.3.0 pkg-config=0.29.2 qemu-execve-aarch64=10.2.2

# Without a native Yosys, these are links to its WebAssembly build.
YOSYS_PROGRAMS := yosys yosys-smtbmc yosys-witness

# What an installation has in its folder `xgcd`.
PACKAGE_PARTS := src/xgcd/__init__.py $(patsubst %/__init__.py,%,$(wildcard */__init__.py))

BIN := .venv/bin
EXTRAS := dev
ifeq ($(CONDA),)
EXTRAS := dev,verilator
endif

VENV_STAMP := $(call venv_stamp,$(if $(CONDA),conda,pypi))
PIP_STAMP := .venv/stamp-pip-$(call checksum,cat pyproject.toml)
TOOLS_STAMP := .venv/stamp-tools-$(call checksum,echo $(CONDA_PINS))
C_STAMP := .venv/stamp-c-$(call checksum,echo $(C_PINS))

.PHONY: help setup setup-c demo lint test test-long formal bench sweep soc mbedtls fpga asic clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile

setup: $(PIP_STAMP) $(TOOLS_STAMP) ## Install the pinned tools and the xgcd command into .venv

setup-c: setup $(C_STAMP) .venv/mbedtls ## Add the tools that check the C library

demo: setup ## Generate a core, then run an inversion and a 1024-bit XGCD through the RTL
	@mkdir -p build
	$(BIN)/xgcd generate --preset inverse255-fast -o build/xgcd_inverse255.v
	$(BIN)/xgcd invert --preset inverse255-fast 9 p25519
	$(BIN)/xgcd gcd --preset xgcd1024 \
	    $$($(BIN)/python -c 'print(hex(3**646))') $$($(BIN)/python -c 'print(hex(5**441))')

lint: $(PIP_STAMP) ## Check style, formatting and types
	@rm -rf build/typed && mkdir -p build/typed/xgcd
	@ln -s $(addprefix ../../../,$(PACKAGE_PARTS)) build/typed/xgcd
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy benchmarks
	$(BIN)/mypy driver/soc
	MYPYPATH=driver/soc $(BIN)/mypy examples
	$(BIN)/mypy fusesoc/generator.py scripts

test: setup-c lint ## Lint, then run the tests and benches
	$(BIN)/pytest -n $(WORKERS)

test-long: setup-c ## Run the slow tests that `make test` leaves out
	$(BIN)/pytest -n $(WORKERS) -m slow

formal: setup ## Run the proofs
	$(BIN)/xgcd prove --catalogue

bench: setup-c ## Measure the figures that the manual quotes
	$(MAKE) -C driver/bench
	$(BIN)/python benchmarks/speeds.py
	$(BIN)/python benchmarks/papers.py
	$(BIN)/python benchmarks/vdf.py
	$(BIN)/python benchmarks/poly.py
	$(BIN)/python benchmarks/limb.py
	$(BIN)/python benchmarks/upsets.py

sweep: setup ## Compare the 255-bit inverters, in build/sweep.csv and build/sweep.svg
	@mkdir -p build
	$(BIN)/xgcd sweep --parallel $(WORKERS) -o build/sweep.csv

soc: setup-c ## Boot a RISC-V system with the peripheral, and time the C library on it
	$(BIN)/python driver/soc/run.py $(OPTIONS)

mbedtls: setup-c ## Sign with Mbed TLS on that system, and count the cycles that libxgcd saves
	PYTHONPATH=driver/soc $(BIN)/python examples/mbedtls/measure.py $(OPTIONS)

fpga: DESIGN ?= --preset inverse255-ecp5
fpga: setup ## Build a bitstream of DESIGN, in build/fpga
	$(BIN)/xgcd fpga $(DESIGN) $(OPTIONS)

asic: DESIGN ?= --engine sict --width 16 --inverse-only
asic: setup ## Harden DESIGN on sky130, in build/asic
	$(BIN)/xgcd asic $(DESIGN) $(OPTIONS)

clean: ## Remove build output and caches, but keep .venv
	rm -rf build dist .hypothesis .mypy_cache .pytest_cache .ruff_cache
	find . -name .venv -prune -o -name __pycache__ -prune -exec rm -rf {} +

$(VENV_STAMP):
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit(\
	    "xgcd needs Python 3.11 or later: name one with make PYTHON=...")'
	$(PYTHON) -m venv --clear .venv
	@touch .venv/FUSESOC_IGNORE
	@touch $@

$(PIP_STAMP): $(VENV_STAMP)
	@rm -f .venv/stamp-pip-*
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[$(EXTRAS)]'
	@test -e $(BIN)/yices-smt2 || command -v yices-smt2 >/dev/null || echo >&2 \
	    "skipping Yices, which PyPI lacks here: the proofs need yices-smt2 on PATH"
	@touch $@

# host/tools/programs.py looks in .venv/bin and .venv/tools/bin, so nothing needs activating.
$(TOOLS_STAMP): $(VENV_STAMP)
	@rm -rf .venv/stamp-tools-* .venv/tools $(addprefix $(BIN)/,$(YOSYS_PROGRAMS))
ifneq ($(CONDA),)
	$(BIN)/python scripts/conda_tools.py $(CONDA) "$(CURDIR)/.venv/tools" $(CONDA_PINS)
endif
	@test -e .venv/tools/bin/yosys || for name in $(YOSYS_PROGRAMS); do \
	    ln -sf yowasp-$$name $(BIN)/$$name; done
	@touch $@

# Without a conda tool, the C tests take what the system has, and skip the rest.
$(C_STAMP): $(VENV_STAMP)
	@rm -rf .venv/stamp-c-* .venv/c-tools
ifneq ($(CONDA),)
	$(BIN)/python scripts/conda_tools.py $(CONDA) "$(CURDIR)/.venv/c-tools" $(C_PINS)
endif
	@touch $@

# conda-forge has only its binaries. Where Debian's source cannot be had, its example's tests skip.
.venv/mbedtls: $(VENV_STAMP) scripts/mbedtls_source.py
	$(BIN)/python scripts/mbedtls_source.py $@
