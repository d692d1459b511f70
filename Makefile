# `make` builds build/tessera. BUILD, CC, CFLAGS, CPPFLAGS and LDFLAGS may be set; the other targets are in mk/.

BUILD ?= build
CFLAGS ?= -O2 -g1
PKG_CONFIG ?= pkg-config

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
IS_MACOS := $(findstring darwin,$(MACHINE))$(findstring macos,$(MACHINE))

PACKAGES := yaml-0.1 libdeflate jansson zlib OpenEXR libpng libjpeg libzip expat libwebp libzstd

# pkg-config is asked once, and only when something is to be built. stb is only headers, which CPPFLAGS may find.
PACKAGE_FLAGS = $(eval PACKAGE_FLAGS := $(shell $(PKG_CONFIG) --cflags $(PACKAGES); $(PKG_CONFIG) --silence-errors --cflags stb))$(PACKAGE_FLAGS)
PACKAGE_LIBRARIES = $(eval PACKAGE_LIBRARIES := $(shell $(PKG_CONFIG) --libs $(PACKAGES)))$(PACKAGE_LIBRARIES)

# These follow the caller's CFLAGS, so that nothing there can change a pixel (docs/determinism.md).
DETERMINISM_FLAGS := -fno-fast-math -ffp-contract=off -fno-math-errno -fsigned-char
WARNING_FLAGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wcast-qual -Wwrite-strings \
                 -Wformat=2 -Wvla -Wundef
SYSTEM_FLAGS = -D_XOPEN_SOURCE=700 $(if $(IS_MACOS),-D_DARWIN_C_SOURCE)
SOURCE_FLAGS = -std=c11 $(SYSTEM_FLAGS) -Isrc $(patsubst -I%,-isystem %,$(PACKAGE_FLAGS)) \
               $(if $(BASELINE_ONLY),-DBASELINE_ONLY)
PIC := -fPIC
COMPILE = $(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(WARNING_FLAGS) $(CFLAGS) $(DETERMINISM_FLAGS) -pthread \
          $(PIC) -fvisibility=hidden -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread
LIBRARIES = $(PACKAGE_LIBRARIES) -lm

# A file named *.simd.c is compiled once for each instruction set (src/base/kernel.h). BASELINE_ONLY=1
# leaves the wider sets out, for a quicker build of a slower program.
WIDER_SETS := $(if $(BASELINE_ONLY),,$(if $(filter x86_64%,$(MACHINE)),avx2 avx512))
INSTRUCTION_SETS := baseline $(WIDER_SETS)
ISA_FLAGS_baseline := -DKERNEL_ISA=baseline -DLANES=4
ISA_FLAGS_avx2 := -DKERNEL_ISA=avx2 -DLANES=8 -mavx2 -mbmi -mbmi2 -mpopcnt
ISA_FLAGS_avx512 := -DKERNEL_ISA=avx512 -DLANES=16 -mavx512f -mavx512dq -mavx512bw -mavx512vl -mbmi -mbmi2 -mpopcnt

# Unless told, GCC leaves loops over three corners rolled, keeps large structs of vectors in memory, and copies them
# in narrow pieces, which stalls the next wide load.
if_accepted = $(shell $(CC) -Werror $1 -E -x c /dev/null >/dev/null 2>&1 && echo $1)
TUNING_baseline := $(call if_accepted,-fpeel-loops --param=sra-max-scalarization-size-Ospeed=2048)
TUNING_avx2 := $(TUNING_baseline) $(call if_accepted,-mmove-max=256 -mstore-max=256)
TUNING_avx512 := $(TUNING_baseline) $(call if_accepted,-mmove-max=512 -mstore-max=512)

# A compiler spends as long on <immintrin.h> as on a kernel, so it is precompiled. Clang refuses a stale one, and so
# needs it made again in each run, which only the checks ask for.
IS_CLANG := $(findstring clang,$(shell $(CC) --version 2>/dev/null))
PRECOMPILE := $(if $(IS_CLANG),,1)
intrinsics_for = $(if $(PRECOMPILE),$(patsubst %,$(BUILD)/obj/intrinsics/%.h,$(filter $(WIDER_SETS),$1)))

objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out %.simd.c,$1)) \
             $(foreach isa,$(INSTRUCTION_SETS),$(patsubst %.simd.c,$(BUILD)/obj/%.$(isa).o,$(filter %.simd.c,$1)))

# From the bottom up: a folder includes only those before it.
LIBRARY_FOLDERS := base image mesh scene world trace raster ao shade indirect anim load render review
LIBRARY_SOURCES := $(wildcard $(foreach folder,$(LIBRARY_FOLDERS),src/$(folder)/*.c src/$(folder)/*/*.c \
                                                             src/$(folder)/*/*/*.c))
LIBRARY_OBJECTS := $(call objects_of,$(LIBRARY_SOURCES))
ARCHIVE := $(BUILD)/obj/library.a
DIST := $(BUILD)/dist
CONDA := $(abspath $(BUILD))/conda

include $(wildcard mk/*.mk bench/*/bench.mk)

.PHONY: all always clean
all: $(BUILD)/tessera

$(BUILD)/tessera: $(call objects_of,$(wildcard src/cli/*.c)) $(ARCHIVE)
	$(LINK) $^ $(LIBRARIES) -o $@

$(ARCHIVE): $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -c $< -o $@

define kernel_rule
$(BUILD)/obj/%.$1.o: %.simd.c | $(addsuffix .gch,$(call intrinsics_for,$1))
	@mkdir -p $$(@D)
	@echo "CC $$< ($1)"
	@$$(COMPILE) $(ISA_FLAGS_$1) $(TUNING_$1) \
	    $(patsubst %,-fpch-preprocess -include %,$(call intrinsics_for,$1)) -c $$< -o $$@
endef
$(foreach isa,$(INSTRUCTION_SETS),$(eval $(call kernel_rule,$(isa))))

$(BUILD)/obj/intrinsics/%.h.gch: $(if $(IS_CLANG),always)
	@mkdir -p $(@D)
	@[ -f $(basename $@) ] || echo '#include <immintrin.h>' >$(basename $@)
	@$(COMPILE) $(ISA_FLAGS_$*) $(TUNING_$*) -x c-header -c $(basename $@) -o $@

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
