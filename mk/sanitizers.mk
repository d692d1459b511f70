# `make check-sanitizers` runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer.

CHECK_PACKAGES += clang libclang-rt-dev

.PHONY: check-sanitizers
check-sanitizers:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitizers CC=clang \
	    CFLAGS='-O1 -gline-tables-only -Werror -fsanitize=address,undefined -fno-sanitize-recover=all' test
