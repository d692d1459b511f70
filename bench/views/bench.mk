# Many views of one model, and many models, in one run.

BENCHMARKS += bench-views
$(eval $(call bench_program,views))

.PHONY: bench-views
bench-views: $(BUILD)/bench/views $(BUILD)/tessera
	@$< $(BENCH_FILES) $(BUILD)/tessera $(abspath $(ASSETS))
