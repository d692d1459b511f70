# Many lights, forward shading, shadow maps and the relief modes.

BENCHMARKS += bench-lighting
$(eval $(call bench_program,lighting))

.PHONY: bench-lighting
bench-lighting: $(BUILD)/bench/lighting
	@$< $(BENCH_FILES) $(wildcard $(ASSETS)/ply/stanford-bunny/bun_zipper.ply)
