# Whole processes, against F3D. Its X server is started once, before anything is timed.

BENCHMARKS += bench-process
BENCHMARK_PACKAGES += xauth xvfb
$(eval $(call bench_program,process))

.PHONY: bench-process
bench-process: $(BUILD)/bench/process $(BUILD)/tessera
	@xvfb-run -a $< $(BENCH_FILES) $(BUILD)/tessera $(abspath $(ASSETS))
