# How soon input past each limit is refused, with the address space capped at 1 GB.

BENCHMARKS += bench-limits

.PHONY: bench-limits
bench-limits: $(BUILD)/tessera
	@bench/limits/refusals.sh $<
