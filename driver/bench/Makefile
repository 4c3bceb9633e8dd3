# `integers` times the software fallback beside GMP, for each build in VARIANTS: docs/firmware/fallback.md.
# `poly` times polynomial inversion beside plain divsteps, for POLY_VARIANTS: docs/firmware/poly-c.md.

CFLAGS ?= -O2
BUILD ?= ../../build/bench
VARIANTS ?= default native portable limb32
POLY_VARIANTS ?= portable default $(if $(shell grep -sw avx2 /proc/cpuinfo | head -1),avx2)
BENCH_SECONDS ?= 5

FLAGS_default :=
FLAGS_native := -march=native
FLAGS_portable := -DXGCD_PORTABLE
FLAGS_limb32 := -DXGCD_LIMB_BITS=32
FLAGS_avx2 := -mavx2

# The system's GMP, or else the one that `make setup-c` installs.
C_TOOLS := $(abspath ../../.venv/c-tools)
ifneq ($(shell $(CC) $(CPPFLAGS) -include gmp.h -E -x c /dev/null >/dev/null 2>&1 && echo found),found)
GMP_FLAGS := -isystem $(C_TOOLS)/include -L$(C_TOOLS)/lib -Wl,-rpath,$(C_TOOLS)/lib
endif

FOLDER := $(abspath $(BUILD))

# Runs the program $(1) of each of the variants $(2).
time_each = $(foreach variant,$(2), \
    printf '\n%s\n' '$(strip $(CC) $(CFLAGS) $(FLAGS_$(variant)))' && \
    $(FOLDER)/$(variant)/$(1) $(BENCH_SECONDS) &&) true

.PHONY: run integers poly FORCE
.PRECIOUS: $(FOLDER)/%/libxgcd.a
# One at a time, so that they do not disturb each other.
.NOTPARALLEL:

run: integers poly

integers: $(VARIANTS:%=$(FOLDER)/%/bench)
	@$(call time_each,bench,$(VARIANTS))

poly: $(POLY_VARIANTS:%=$(FOLDER)/%/poly)
	@$(call time_each,poly,$(POLY_VARIANTS))

$(FOLDER)/%/libxgcd.a: FORCE
	$(if $(filter undefined,$(origin FLAGS_$*)),$(error there is no variant named $*))
	@$(MAKE) -s --no-print-directory -C .. BUILD=$(@D) CFLAGS='$(CFLAGS) $(FLAGS_$*)'

$(FOLDER)/%/bench: $(FOLDER)/%/libxgcd.a FORCE
	@$(CC) -std=c99 -Wall -Wextra -I../include $(CPPFLAGS) $(CFLAGS) bench.c $< \
	    $(GMP_FLAGS) $(LDFLAGS) -lgmp -o $@

# The baseline gets the flags that the library got.
$(FOLDER)/%/poly: $(FOLDER)/%/libxgcd.a FORCE
	@$(CC) -std=c99 -ffreestanding -fPIC -Wall -Wextra -I../include $(CPPFLAGS) $(CFLAGS) \
	    $(FLAGS_$*) poly.c plain.c $< $(LDFLAGS) -o $@
