# Ambient occlusion against Embree (libembree-dev). With ASSETS, on the Stanford bunny and Spot too.

BENCHMARKS += bench-ao
$(eval $(call bench_program,ao,-lembree3))

.PHONY: bench-ao
bench-ao: $(BUILD)/bench/ao
	@$< $(BENCH_FILES) $(ASSETS)
