# The path tracer against Cycles (blender). The converged pictures are kept in $(BENCH_FILES).

BENCHMARKS += bench-path
BENCHMARK_PACKAGES += blender
$(eval $(call bench_program,path))

.PHONY: bench-path
bench-path: $(BUILD)/bench/path $(BUILD)/tessera
	@$< $(BENCH_FILES) $(BUILD)/tessera
