# tessera-assimp reads the formats that the library does not. It is built beside the command if the compiler can
# link assimp; ASSIMP=no leaves it out.

ASSIMP ?= $(if $(and $(shell $(PKG_CONFIG) --exists assimp 2>/dev/null && echo found), \
                     $(shell $(CC) $(LDFLAGS) $(shell $(PKG_CONFIG) --libs assimp) -shared -o /dev/null 2>/dev/null && echo links)),yes,no)
IMPORTER := $(if $(filter yes,$(ASSIMP)),$(BUILD)/tessera-assimp)

$(BUILD)/obj/src/importer/%.o tidy/src/importer/%: SOURCE_FLAGS += $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags assimp))

$(BUILD)/tessera-assimp: $(call objects_of,$(wildcard src/importer/*.c)) $(ARCHIVE)
	@$(LINK) $^ $(shell $(PKG_CONFIG) --libs assimp jansson expat) -lm -o $@

all: $(IMPORTER)
