# Frames and whole processes, against the first release built from git with the same flags.

BENCHMARKS += bench-release
BENCHMARK_PACKAGES += git
$(eval $(call bench_program,release))

FIRST_RELEASE := $(RELEASE_TREES)/$(firstword $(RELEASES))/build/tessera

.PHONY: bench-release
bench-release: $(BUILD)/bench/release $(BUILD)/tessera $(FIRST_RELEASE)
	@$< $(BENCH_FILES) $(BUILD)/tessera $(FIRST_RELEASE) $(abspath $(ASSETS))
