# Frames in WebAssembly, against the native command's with the baseline instruction set.

BENCHMARKS += bench-wasm
$(eval $(call bench_program,wasm))

.PHONY: bench-wasm
bench-wasm: $(BUILD)/bench/wasm $(BUILD)/tessera npm-installed
	@TESSERA_ISA=baseline $< $(BENCH_FILES) $(NPM_COMMAND) $(BUILD)/tessera
