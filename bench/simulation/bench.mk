# The time to draw many billboards, and how a fluid's step grows with its particles.

BENCHMARKS += bench-simulation
$(eval $(call bench_program,simulation))

.PHONY: bench-simulation
bench-simulation: $(BUILD)/bench/simulation
	@$< bench/simulation
