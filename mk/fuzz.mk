# `make fuzz` runs each tests/fuzz/fuzz_NAME.c under libFuzzer, ASan and UBSan, one after the other, for
# FUZZ_SECONDS of CPU time. `make fuzz-NAME` runs one. docs/limits.md says what to do with a finding.

FUZZ_SECONDS ?= 300
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_CFLAGS := -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

$(addprefix $(BUILD)/fuzz_,$(FUZZ_NAMES)): $(BUILD)/%: $(BUILD)/obj/tests/fuzz/%.o \
                                           $(BUILD)/obj/tests/fuzz/harness.o $(ARCHIVE)
	@$(LINK) -fsanitize=fuzzer $^ $(LIBRARIES) -o $@

.PHONY: fuzz $(addprefix fuzz-,$(FUZZ_NAMES))
fuzz:
	@for name in $(FUZZ_NAMES); do $(MAKE) --no-print-directory fuzz-$$name || exit; done

$(addprefix fuzz-,$(FUZZ_NAMES)): fuzz-%: $(BUILD)/tessera
	@$(MAKE) --no-print-directory BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(FUZZ_CFLAGS)' $(FUZZ_BUILD)/fuzz_$*
	FUZZ_SECONDS=$(FUZZ_SECONDS) tests/fuzz/run.sh $< $(FUZZ_BUILD) $* $(FUZZ_ARGUMENTS)
