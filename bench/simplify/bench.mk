# Simplification against meshoptimizer (libmeshoptimizer-dev).

BENCHMARKS += bench-simplify

$(BUILD)/obj/bench/simplify/%.o: SOURCE_FLAGS += -Itests

$(BUILD)/bench/simplify: $(call objects_of,bench/simplify/simplify.c tests/support/mesh_distance.c) $(ARCHIVE)
	@mkdir -p $(@D)
	@$(LINK) $^ $(LIBRARIES) -lmeshoptimizer -o $@

.PHONY: bench-simplify
bench-simplify: $(BUILD)/bench/simplify
	@$<
