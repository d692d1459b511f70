# The memory that a point cloud takes.

BENCHMARKS += bench-cloud
$(eval $(call bench_program,cloud))

.PHONY: bench-cloud
bench-cloud: $(BUILD)/bench/cloud $(BUILD)/tessera
	@$< $(BUILD)/tessera $(BENCH_FILES)
