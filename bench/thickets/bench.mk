# Disc AO against rays, on foliage and pipes. With ASSETS, on real models too.

BENCHMARKS += bench-thickets
$(eval $(call bench_program,thickets))

.PHONY: bench-thickets
bench-thickets: $(BUILD)/bench/thickets
	@$< $(BENCH_FILES) $(abspath $(ASSETS))
