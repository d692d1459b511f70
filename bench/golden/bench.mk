# Golden tests: 200 small scenes, and an exact diff of two 4K PNGs against odiff.

BENCHMARKS += bench-golden

.PHONY: bench-golden
bench-golden: $(BUILD)/tessera
	bench/golden/run.sh $(BUILD)/tessera $(BUILD)/bench/golden
