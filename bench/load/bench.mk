# Loading large models, against assimp (libassimp-dev).

BENCHMARKS += bench-load
$(eval $(call bench_program,load,-lassimp))

.PHONY: bench-load
bench-load: $(BUILD)/bench/load $(BUILD)/tessera
	@$< $(BUILD)/tessera $(BENCH_FILES)
