# `make test` runs every tests/FOLDER/test_NAME.c as a cmocka program; `make test-FOLDER` runs one folder's.

TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(filter-out $(if $(IS_MACOS),%/test_shortage.c),$(wildcard tests/*/test_*.c)))
TEST_FOLDERS := $(sort $(patsubst $(BUILD)/tests/%/,%,$(dir $(TEST_PROGRAMS))))
TEST_SUPPORT := $(BUILD)/obj/test-support.a

# Optimising the tests' own code would take longer than running it.
$(BUILD)/obj/tests/%.o: SOURCE_FLAGS += -Itests
$(TEST_PROGRAMS:$(BUILD)/%=$(BUILD)/obj/%.o): override CFLAGS += -O0

$(TEST_SUPPORT): $(call objects_of,$(wildcard tests/support/*.c))
	@rm -f $@
	@$(AR) qcs $@ $^

$(TEST_PROGRAMS): $(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(TEST_SUPPORT) $(ARCHIVE)
	@mkdir -p $(@D)
	@$(LINK) $^ $(LIBRARIES) $(shell $(PKG_CONFIG) --libs cmocka) -o $@

# This one makes allocations fail, which Apple's linker cannot arrange.
$(BUILD)/tests/limits/test_shortage: LIBRARIES += -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup

# Programs run side by side, so each one's output is held until it ends.
TEST_RUNS := $(TEST_PROGRAMS:%=%.run)
.PHONY: $(TEST_RUNS)
$(TEST_RUNS): %.run: %
	@TESSERA=$(abspath $(BUILD))/tessera $< >$<.log 2>&1; status=$$?; cat $<.log; exit $$status

define test_rule
.PHONY: test-$1
test-$1: $(filter $(BUILD)/tests/$1/%,$(TEST_RUNS))
endef
$(foreach folder,$(TEST_FOLDERS),$(eval $(call test_rule,$(folder))))

# These run the command, which they find in $TESSERA.
$(filter $(BUILD)/tests/cli/%,$(TEST_PROGRAMS)): | all

.PHONY: test
test: $(addprefix test-,$(TEST_FOLDERS))
