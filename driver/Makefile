# The C library. It needs GNU make and a C99 compiler. docs/firmware/c-library.md explains the variables.

CFLAGS ?= -O2
BUILD ?= ../build/driver
PREFIX ?= /usr/local
FALLBACK ?= yes
CPPCHECK ?= cppcheck
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 600

VERSION := 0.1.0

# On a host the archive may go into a shared object. Bare metal is spared the offset table.
PIC ?= $(shell $(CC) $(CFLAGS) -dM -E -x c /dev/null | grep -Eq '__unix__|__APPLE__' && echo -fPIC)
WARNINGS := -pedantic -Wall -Wextra -Wconversion -Wshadow -Wvla
COMPILE := $(CC) -std=c99 -ffreestanding -ffunction-sections -fdata-sections $(PIC) $(WARNINGS) \
    -Iinclude $(CPPFLAGS) $(CFLAGS)

SOURCES := $(sort $(wildcard src/*.c src/*/*.c))
ifeq ($(FALLBACK),no)
COMPILE += -DXGCD_NO_FALLBACK
SOURCES := $(addprefix src/,arguments.c scrub_registers.c scrub_stack.c device/call.c \
    device/device.c) rom/invert.c
else ifneq ($(FALLBACK),yes)
$(error FALLBACK must be yes or no, not '$(FALLBACK)')
endif
PUBLIC_HEADERS := $(wildcard include/*.h)
HEADERS := $(PUBLIC_HEADERS) $(wildcard src/*.h src/*/*.h)
OBJECTS := $(addprefix $(BUILD)/,$(SOURCES:.c=.o))
LIBRARY := $(BUILD)/libxgcd.a
FUZZ_SOURCES := tests/fuzz.c tests/compare.c tests/mock_device.c \
    $(filter-out src/poly/%,$(SOURCES))
ROOT = $(DESTDIR)$(PREFIX)

quote = '$(subst ','\'',$(1))'

.PHONY: all install uninstall lint fuzz clean FORCE
.DELETE_ON_ERROR:

all: $(LIBRARY)

$(LIBRARY): $(OBJECTS)
	rm -f $@
	$(AR) rcs $@ $(OBJECTS)

$(BUILD)/%.o: %.c $(HEADERS) $(BUILD)/settings
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# This file changes only when the tools, the flags or the list of sources do.
SETTINGS := $(call quote,$(COMPILE) $(AR) $(SOURCES))
$(BUILD)/settings: FORCE
	@mkdir -p $(BUILD)
	@printf '%s\n' $(SETTINGS) | cmp -s - $@ || printf '%s\n' $(SETTINGS) > $@

# Programs get the library's limits through pkg-config.
install: $(LIBRARY)
	install -d "$(ROOT)/include" "$(ROOT)/lib/pkgconfig"
	install -m 644 $(PUBLIC_HEADERS) "$(ROOT)/include"
	install -m 644 $(LIBRARY) "$(ROOT)/lib"
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@VERSION@|$(VERSION)|' \
	    -e 's|@DEFINES@|$(filter -DXGCD_MAX_BITS=% -DXGCD_POLY_MAX_DEGREE=%,$(CPPFLAGS) $(CFLAGS))|' \
	    xgcd.pc.in > "$(ROOT)/lib/pkgconfig/xgcd.pc"
	chmod 644 "$(ROOT)/lib/pkgconfig/xgcd.pc"

uninstall:
	rm -f $(foreach header,$(PUBLIC_HEADERS),"$(ROOT)/$(header)") \
	    "$(ROOT)/lib/libxgcd.a" "$(ROOT)/lib/pkgconfig/xgcd.pc"

# A callback's signature is not its author's to change.
lint:
	$(CPPCHECK) --quiet --error-exitcode=1 --std=c99 --inline-suppr \
	    --enable=warning,style,performance,portability --suppress=constParameterCallback \
	    -Iinclude $(sort $(shell find . -name '*.c'))

# libFuzzer against GMP. The corpus and any failing input stay in $(BUILD).
fuzz:
	@mkdir -p $(BUILD)/corpus
	$(FUZZ_CC) -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -Iinclude \
	    $(CPPFLAGS) $(CFLAGS) $(FUZZ_SOURCES) $(LDFLAGS) -lgmp -o $(BUILD)/fuzz
	$(BUILD)/fuzz -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(BUILD)/ $(FUZZ_FLAGS) \
	    $(BUILD)/corpus

clean:
	rm -f $(OBJECTS) $(LIBRARY) $(BUILD)/settings $(BUILD)/fuzz
	@rmdir $(wildcard $(BUILD)/src/*/) $(BUILD)/src $(BUILD)/rom 2>/dev/null || true
