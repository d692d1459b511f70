# A turntable of 120 frames, from the command's start to its last PNG. With ASSETS, of the Stanford bunny.

BENCHMARKS += bench-animation
$(eval $(call bench_program,animation))

.PHONY: bench-animation
bench-animation: $(BUILD)/bench/animation all
	@$< $(BUILD)/tessera $(BENCH_FILES) $(if $(ASSETS),'$(ASSETS)/ply/stanford-bunny/bun_zipper.ply')
