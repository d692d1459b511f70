# `make manual` prints the man page and the bash completion from the command's option tables.

MANUAL_TOOL := $(BUILD)/manual-tool
MANUAL_FILES := $(BUILD)/tessera.1 $(BUILD)/tessera.bash

$(MANUAL_TOOL): $(call objects_of,$(filter-out src/cli/main.c,$(wildcard src/cli/*.c src/cli/manual/*.c))) $(ARCHIVE)
	@$(LINK) $^ $(LIBRARIES) -o $@

$(BUILD)/tessera.1: $(MANUAL_TOOL)
	$< man > $@

$(BUILD)/tessera.bash: $(MANUAL_TOOL)
	$< bash > $@

.PHONY: manual test-manual
manual: $(MANUAL_FILES)

test: test-manual
test-manual: $(MANUAL_FILES) $(BUILD)/tessera
	@tests/cli/manual.sh $(BUILD)
