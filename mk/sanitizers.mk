# `make check-sanitizers` runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer.

CHECK_PACKAGES += clang libclang-rt-dev

.PHONY: check-sanitizers
check-sanitizers:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitizers CC=clang \
	    CFLAGS='-O1 -gline-tables-only -Werror -fsanitize=address,undefined -fno-sanitize-recover=all' test

# stb's JPEG writer shifts spent bits out of an int, which GCC and Clang define.
$(BUILD)/obj/src/image/formats/stb_write.o: override CFLAGS += -fno-sanitize=shift-base
