# Frames against llvmpipe (libosmesa6-dev).

BENCHMARKS += bench-speed
$(eval $(call bench_program,speed,-lOSMesa))

.PHONY: bench-speed
bench-speed: $(BUILD)/bench/speed
	@$< $(BENCH_FILES)
