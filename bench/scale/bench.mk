# Occlusion culling, and time and memory as scenes and pictures grow.

BENCHMARKS += bench-scale
$(eval $(call bench_program,scale))

.PHONY: bench-scale
bench-scale: $(BUILD)/bench/scale $(BUILD)/tessera
	@$< $(BENCH_FILES) $(BUILD)/tessera
