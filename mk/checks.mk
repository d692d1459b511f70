# Checks that need builds of their own, each in a folder under $(BUILD).
#   make check-sanitizers    the tests under AddressSanitizer and UndefinedBehaviorSanitizer
#   make check-determinism   the same pixels from every build (docs/determinism.md); SCENES chooses the scenes

CHECK_PACKAGES := clang libclang-rt-dev gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
SCENES ?= $(wildcard tests/determinism/scenes/*.scene.yaml)

.PHONY: check-sanitizers check-determinism
check-sanitizers:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitizers CC=clang \
	    CFLAGS='-O1 -gline-tables-only -Werror -fsanitize=address,undefined -fno-sanitize-recover=all' test

VARIANTS := $(BUILD)/determinism
SYSROOT := $(abspath $(VARIANTS))/sysroot
SYSROOT_LIBRARIES := $(SYSROOT)/usr/lib/aarch64-linux-gnu:$(SYSROOT)/lib/aarch64-linux-gnu

# Each is held against $(BUILD)/tessera.
VARIANT_other-compiler = CC=$(if $(IS_CLANG),gcc,clang) CFLAGS='-O2 -Werror'
VARIANT_unoptimized = BASELINE_ONLY=1 CFLAGS='-O0 -Werror'
VARIANT_thread-sanitizer = BASELINE_ONLY=1 CC=clang CFLAGS='-O1 -gline-tables-only -fsanitize=thread'
VARIANT_arm64 = CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar CFLAGS='-O2 -Werror' \
                CPPFLAGS='-isystem $(SYSROOT)/usr/include -isystem $(SYSROOT)/usr/include/aarch64-linux-gnu' \
                LDFLAGS='-L$(SYSROOT)/usr/lib/aarch64-linux-gnu -Wl,-rpath-link,$(SYSROOT_LIBRARIES)'
VARIANT_BUILDS := $(addprefix build-,other-compiler unoptimized thread-sanitizer arm64)

.PHONY: $(VARIANT_BUILDS)
$(VARIANT_BUILDS): build-%:
	@$(MAKE) --no-print-directory --silent BUILD=$(VARIANTS)/$* $(VARIANT_$*) $(VARIANTS)/$*/tessera

build-arm64: $(SYSROOT)/complete

$(SYSROOT)/complete: tests/determinism/fetch-arm64.sh
	@$< $(SYSROOT) libyaml libdeflate libjansson zlib1g libopenexr libimath
	@touch $@

check-determinism: $(BUILD)/tessera $(VARIANT_BUILDS)
	@tests/determinism/check-imports.sh $(LIBRARY_OBJECTS) \
	    $(patsubst $(BUILD)/%,$(VARIANTS)/unoptimized/%,$(LIBRARY_OBJECTS))
	@ARM64_LIBRARIES=$(SYSROOT_LIBRARIES) tests/determinism/compare.sh $(BUILD)/tessera $(VARIANTS) $(SCENES)
