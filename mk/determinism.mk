# `make check-determinism` requires the same pixels from every build, instruction set and number of threads
# (docs/determinism.md). SCENES chooses the scenes, and `make same-CONFIGURATION` checks one configuration.

CHECK_PACKAGES += clang libclang-rt-dev gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
SCENES ?= $(wildcard tests/determinism/scenes/*.scene.yaml)

$(BUILD)/render-scenes: $(call objects_of,tests/determinism/render_scenes.c) $(ARCHIVE)
	@$(LINK) $^ $(LIBRARIES) -o $@

# The other builds

VARIANTS := $(BUILD)/determinism
SYSROOT := $(abspath $(VARIANTS))/sysroot
SYSROOT_LIBRARIES := $(SYSROOT)/usr/lib/aarch64-linux-gnu:$(SYSROOT)/lib/aarch64-linux-gnu

VARIANT_other-compiler = CC=$(if $(IS_CLANG),gcc,clang) PRECOMPILE=1 CFLAGS='-O2 -Werror'
VARIANT_unoptimized = BASELINE_ONLY=1 CFLAGS='-O0 -Werror'
VARIANT_thread-sanitizer = BASELINE_ONLY=1 $(SANITIZED) CFLAGS='-O1 -gline-tables-only -fsanitize=thread'
VARIANT_arm64 = CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar CFLAGS='-O2 -Werror' \
                CPPFLAGS='-isystem $(SYSROOT)/usr/include -isystem $(SYSROOT)/usr/include/aarch64-linux-gnu' \
                LDFLAGS='-L$(SYSROOT)/usr/lib/aarch64-linux-gnu -Wl,-rpath-link,$(SYSROOT_LIBRARIES)'
VARIANT_BUILDS := $(addprefix build-,other-compiler unoptimized thread-sanitizer arm64)

.PHONY: $(VARIANT_BUILDS)
$(VARIANT_BUILDS): build-%:
	@$(MAKE) --no-print-directory BUILD=$(VARIANTS)/$* $(VARIANT_$*) $(VARIANTS)/$*/render-scenes

build-arm64: $(SYSROOT)/complete

$(SYSROOT)/complete: tests/determinism/fetch-arm64.sh
	@$< $(SYSROOT) libyaml libdeflate libjansson zlib1g libopenexr libimath \
	    libpng libjpeg62-turbo libexpat1 libzip libbz2 libssl libwebp libzstd
	@touch $@

# Kernels of 16 lanes over emulated AVX-512 take the baseline's names, and so its place in the library.
EMULATED := $(BUILD)/obj/emulated-avx512
EMULATED_OBJECTS := $(patsubst %.simd.c,$(EMULATED)/%.o,$(filter %.simd.c,$(LIBRARY_SOURCES)))

$(EMULATED)/%.o: %.simd.c
	@mkdir -p $(@D)
	@echo "CC $< (emulated avx512)"
	@$(COMPILE) -O0 -Wno-psabi -Itests/determinism/avx512 -DKERNEL_ISA=baseline -DLANES=16 -c $< -o $@

.PHONY: build-emulated-avx512
build-emulated-avx512: $(call objects_of,tests/determinism/render_scenes.c) $(EMULATED_OBJECTS) $(ARCHIVE)
	@mkdir -p $(VARIANTS)/emulated-avx512
	@$(LINK) $^ $(LIBRARIES) -o $(VARIANTS)/emulated-avx512/render-scenes

# The configurations

IMAGES := $(VARIANTS)/images
CPU_FLAGS := $(shell grep -m 1 '^flags' /proc/cpuinfo 2>/dev/null)
RUNNABLE_SETS := $(filter baseline $(filter avx2,$(CPU_FLAGS)) $(if $(filter avx512vl,$(CPU_FLAGS)),avx512), \
                          $(INSTRUCTION_SETS))
EMULATE_ARM64 := qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=$(SYSROOT_LIBRARIES)

# Only the reference has a process for each scene, so the rest also show that no cache changes a pixel.
.PHONY: reference-images
reference-images: $(BUILD)/render-scenes $(BUILD)/tessera
	@rm -rf $(IMAGES)/reference
	@printf '%s\n' $(SCENES) | xargs -n 1 $< $(IMAGES)/reference baseline 1

# Its name, its variant (none: this build), its instruction set, its threads, and an emulator.
define configuration
CONFIGURATIONS += same-$1
.PHONY: same-$1
same-$1: reference-images $(addprefix build-,$2)
	@rm -rf $(IMAGES)/$1
	@$5 $(if $2,$(VARIANTS)/$2,$(BUILD))/render-scenes $(IMAGES)/$1 $3 $4 $(SCENES)
	@tests/determinism/compare.sh $(BUILD)/tessera $(IMAGES)/reference $(IMAGES)/$1
endef
$(eval $(call configuration,arm64,arm64,baseline,2,$(EMULATE_ARM64)))
$(eval $(call configuration,thread-sanitizer,thread-sanitizer,baseline,7))
$(eval $(call configuration,emulated-avx512,emulated-avx512,baseline,2))
$(eval $(call configuration,unoptimized,unoptimized,baseline,2))
$(foreach isa,$(RUNNABLE_SETS),$(eval $(call configuration,other-compiler-$(isa),other-compiler,$(isa),2)))
$(foreach isa,$(RUNNABLE_SETS),$(eval $(call configuration,7-threads-$(isa),,$(isa),7)))
$(eval $(call configuration,2-threads,,baseline,2))

# The packages are commands, so theirs is another reference: this build's command.
$(BUILD)/list-cases: $(call objects_of,tests/determinism/list_cases.c) $(ARCHIVE)
	@$(LINK) $^ $(LIBRARIES) -o $@

RENDER_WITH = env -u TESSERA_DRACO tests/determinism/render-with.sh $1 $(BUILD)/list-cases $(IMAGES)/$2
NOT_IN_WASM := $(filter %/draco.scene.yaml,$(SCENES))
CONFIGURATIONS += same-static same-wasm

.PHONY: command-images same-static same-wasm
command-images: all $(BUILD)/list-cases
	@$(call RENDER_WITH,$(BUILD)/tessera,command) $(SCENES)

same-static: command-images static
	@$(call RENDER_WITH,$(STATIC_BINARY),static) $(SCENES)
	@tests/determinism/compare.sh $(BUILD)/tessera $(IMAGES)/command $(IMAGES)/static

same-wasm: command-images npm-installed
	@$(if $(NOT_IN_WASM),echo "Left out of WebAssembly as it has no Draco decoder: $(NOT_IN_WASM)")
	@$(call RENDER_WITH,$(NPM_COMMAND),wasm) $(filter-out $(NOT_IN_WASM),$(SCENES))
	@tests/determinism/compare.sh $(BUILD)/tessera $(IMAGES)/command $(IMAGES)/wasm -x 'draco*'

.PHONY: check-determinism check-imports check-failing check-races

# An optimiser can hide a call to libm, or add one.
check-imports: $(ARCHIVE) build-unoptimized
	@tests/determinism/check-imports.sh $(ARCHIVE) $(VARIANTS)/unoptimized/obj/library.a

check-failing: $(BUILD)/render-scenes $(BUILD)/tessera
	@tests/determinism/check-failing.sh $(BUILD) $(VARIANTS)/failing

# The scenes have one context, and these tests several at once.
check-races: build-thread-sanitizer
	@$(MAKE) --no-print-directory BUILD=$(VARIANTS)/thread-sanitizer $(VARIANT_thread-sanitizer) test-api

check-determinism: $(CONFIGURATIONS) check-imports check-failing check-races
