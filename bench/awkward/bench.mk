# Scenes that are large, thin or far away, against the traced methods. With ASSETS, on the Stanford bunny too.

BENCHMARKS += bench-awkward
$(eval $(call bench_program,awkward))

.PHONY: bench-awkward
bench-awkward: $(BUILD)/bench/awkward
	@$< $(BENCH_FILES) $(ASSETS)
