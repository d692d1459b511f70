# tessera-draco decodes Draco meshes. It is built beside the command if there is a C++ compiler that can link
# libdraco; DRACO=no leaves it out. It is the only C++, and none of its arithmetic reaches a pixel, so it takes
# CXXFLAGS alone, whatever the library is built with.

CXXFLAGS ?= -O2
DRACO_LIBRARIES = $(shell $(PKG_CONFIG) --libs draco 2>/dev/null)
DRACO_FLAGS = -std=c++17 -Isrc $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags draco))
DRACO ?= $(if $(and $(DRACO_LIBRARIES),$(shell $(CXX) $(DRACO_LIBRARIES) -shared -o /dev/null 2>/dev/null && echo links)),yes,no)
DRACO_DECODER := $(if $(filter yes,$(DRACO)),$(BUILD)/tessera-draco)

$(BUILD)/obj/src/draco_decoder/main.o: src/draco_decoder/main.cpp
	@mkdir -p $(@D)
	@echo "CXX $<"
	@$(CXX) $(DRACO_FLAGS) -Wall -Wextra -Wshadow $(filter -Werror,$(CFLAGS)) $(CXXFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/src/draco_decoder/child.o: src/base/platform/child.c src/base/platform/child.h
	@mkdir -p $(@D)
	@$(CXX) -x c -std=c11 $(SYSTEM_FLAGS) -Isrc -O2 -c $< -o $@

$(BUILD)/tessera-draco: $(addprefix $(BUILD)/obj/src/draco_decoder/,main.o child.o)
	@$(CXX) $(CXXFLAGS) $^ $(DRACO_LIBRARIES) -o $@

all: $(DRACO_DECODER)

# Test programs, and the builds of check-determinism, are in other folders.
test-% %.run same-% reference-images: export TESSERA_DRACO ?= $(abspath $(BUILD))/tessera-draco
$(BUILD)/tests/load/test_gltf_compression reference-images: | $(DRACO_DECODER)

.PHONY: lint-draco
lint: lint-draco
lint-draco:
	@clang-format --dry-run --Werror src/draco_decoder/main.cpp
	@clang-tidy --quiet src/draco_decoder/main.cpp -- $(DRACO_FLAGS) -fno-caret-diagnostics
