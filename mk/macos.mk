# `make check-macos` compiles the sources against macOS's headers, with the Zig of conda-forge. Nothing is linked or
# run. For x86-64 it takes only the code that asks about the processor or the system, and one kernel,
# which is the part that CI runs.

MACOS := $(BUILD)/macos
CONDA_zig := zig=0.15
ZIG := $(CONDA)/zig/bin/zig

$(MACOS)/include:
	@mkdir -p $@ && ln -s /usr/include/assimp /usr/include/draco $@

MACOS_SOURCES_aarch64 = $(LIBRARY_SOURCES) $(wildcard $(addsuffix /*.c,src/cli src/cli/manual src/docgen src/importer))
MACOS_SOURCES_x86_64 = $(wildcard src/base/*.c src/base/platform/*.c src/cli/*.c) src/image/mipmap.simd.c
MACOS_FLAGS_x86_64 := -mcpu=baseline+evex512 # unlike Clang, Zig does not take this from -mavx512f
MACOS_CHECKS := check-macos-aarch64 check-macos-x86_64

.PHONY: check-macos $(MACOS_CHECKS) macos-objects
check-macos: $(MACOS_CHECKS)

$(MACOS_CHECKS): export ZIG_GLOBAL_CACHE_DIR = $(abspath $(MACOS))/cache
$(MACOS_CHECKS): export ZIG_LOCAL_CACHE_DIR = $(abspath $(MACOS))/cache
$(MACOS_CHECKS): check-macos-%: $(CONDA)/zig/installed $(MACOS)/include $(LIBRARY_TREES)/include
	@$(MAKE) --no-print-directory BUILD=$(MACOS)/$* CC='$(ZIG) cc -target $*-macos' CXX='$(ZIG) c++ -target $*-macos' \
	    CFLAGS='-O0 -g0 -Werror -fno-sanitize=undefined $(MACOS_FLAGS_$*)' \
	    CXXFLAGS='-O0 -g0 -isystem $(MACOS)/include' ASSIMP=no DRACO=no \
	    PACKAGE_FLAGS='$(PORTABLE_INCLUDES) -I$(MACOS)/include' MACOS_PROCESSOR=$* macos-objects

macos-objects: $(call objects_of,$(MACOS_SOURCES_$(MACOS_PROCESSOR))) \
               $(if $(filter aarch64,$(MACOS_PROCESSOR)),$(BUILD)/obj/src/draco_decoder/main.o)
