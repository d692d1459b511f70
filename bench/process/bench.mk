# Whole processes, against F3D under xvfb-run.

BENCHMARKS += bench-process
BENCHMARK_PACKAGES += xauth xvfb
$(eval $(call bench_program,process))

.PHONY: bench-process
bench-process: $(BUILD)/bench/process $(BUILD)/tessera
	@$< $(BENCH_FILES) $(BUILD)/tessera $(abspath $(ASSETS))
