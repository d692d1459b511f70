# `make check-sanitizers` runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer.

CHECK_PACKAGES += clang libclang-rt-dev

# Instrumented code takes three times as long to optimise, which only pays where the tests spend their time.
SANITIZED := CC=clang PRECOMPILE=1 UNOPTIMIZED_FOLDERS='cli docgen importer load review scene'
UNOPTIMIZED_SOURCES := $(foreach folder,$(UNOPTIMIZED_FOLDERS),$(shell find src/$(folder) -name '*.c' ! -name '*.simd.c'))
$(call objects_of,$(UNOPTIMIZED_SOURCES)): override CFLAGS += -O0

.PHONY: check-sanitizers
check-sanitizers:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitizers $(SANITIZED) \
	    CFLAGS='-O1 -gline-tables-only -Werror -fsanitize=address,undefined -fno-sanitize-recover=all' test

# stb's JPEG writer shifts spent bits out of an int, which GCC and Clang define.
$(BUILD)/obj/src/image/formats/stb_write.o: override CFLAGS += -fno-sanitize=shift-base
