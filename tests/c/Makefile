# Builds the core with its fuzz targets, without Python, into build/c/KIND at the top of the
# checkout. The top Makefile runs this, and installs the compilers.
ROOT := ../..
OUT := $(ROOT)/build/c
CORE := $(filter-out csrc/bind/%,$(shell cd $(ROOT) && find csrc -name '*.c'))
SOURCES := $(CORE) tests/c/harness.c $(addprefix tests/c/,$(wildcard targets/*.c))
# Cross compilers get stb_image.h alone from the host's headers.
STB ?= /usr/include/stb
FLAGS := -std=c11 -g -Wall -Wextra -Werror -ffp-contract=off -I$(ROOT)/csrc -I. -isystem $(STB) \
    '-DDA_MEMORY_HOOKS="memory_hooks.h"'
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

gcc.cc := gcc -O3 -pthread
clang.cc := clang -O3 -pthread
arm.cc := aarch64-linux-gnu-gcc -O3 -pthread -static
arm.run := qemu-aarch64
windows.cc := x86_64-w64-mingw32-gcc -O3
windows.run := env WINEDEBUG=-all WINEPREFIX=$(abspath $(OUT))/wine /usr/lib/wine/wine64
address.cc := clang -O1 -pthread $(SANITIZE)
thread.cc := clang -O1 -pthread -fsanitize=thread
fuzzer.cc := clang -O1 -pthread $(SANITIZE) -fsanitize=fuzzer -fno-sanitize-coverage=trace-cmp
fuzzer.main := libfuzzer

# Every build must print what gcc's does.
same-%: $(OUT)/gcc/checksums $(OUT)/%/checksums
	diff --strip-trailing-cr $^
	@echo "$*: the same checksums as gcc"

faults: $(OUT)/address/run.exe
	$< faults

SECONDS ?= 30
TARGETS ?= $(basename $(notdir $(wildcard targets/*.c)))
fuzz: $(TARGETS:%=fuzz-%)
fuzz-%: $(OUT)/fuzzer/run.exe
	@mkdir -p $(OUT)/corpus/$*
	FUZZ_TARGET=$* $< -max_total_time=$(SECONDS) -max_len=3000 -len_control=0 -timeout=60 \
	    -verbosity=0 -print_funcs=0 -print_final_stats=1 -artifact_prefix=$(OUT)/$*- $(OUT)/corpus/$*

$(OUT)/%/checksums: $(OUT)/%/run.exe
	$($*.run) $< >$@ || { cat $@; exit 1; }

define kind
$(OUT)/$1/%.o: $(ROOT)/%.c Makefile
	@mkdir -p $$(@D)
	@$($1.cc) $(FLAGS) -MMD -MP -c $$< -o $$@

$(OUT)/$1/run.exe: $(SOURCES:%.c=$(OUT)/$1/%.o) $(OUT)/$1/tests/c/$(or $($1.main),seeded).o
	@$($1.cc) $$^ -lm -o $$@
endef
$(foreach each,gcc clang arm windows address thread fuzzer,$(eval $(call kind,$(each))))

-include $(shell find $(OUT) -name '*.d' 2>/dev/null)
.PHONY: faults fuzz
.SECONDARY:
.DELETE_ON_ERROR:
