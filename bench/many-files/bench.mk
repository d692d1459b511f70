# Many files in one run: memory stays within a budget, and time grows in step with their number.

BENCHMARKS += bench-many-files
$(eval $(call bench_program,many-files))

.PHONY: bench-many-files
bench-many-files: $(BUILD)/bench/many-files $(BUILD)/tessera
	@$< $(BENCH_FILES) $(BUILD)/tessera
