# Simplification against meshoptimizer (libmeshoptimizer-dev).

BENCHMARKS += bench-simplify
$(eval $(call bench_program,simplify,-lmeshoptimizer,tests/support/mesh_distance.c))

.PHONY: bench-simplify
bench-simplify: $(BUILD)/bench/simplify
	@$<
