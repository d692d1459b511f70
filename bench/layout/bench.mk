# Four ways to lay out a mesh in memory, under the vertex fetches of our kernels.

BENCHMARKS += bench-layout
$(eval $(call bench_program,layout))

.PHONY: bench-layout
bench-layout: $(BUILD)/bench/layout
	@$<
