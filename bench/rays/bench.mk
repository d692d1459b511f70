# Closest hits against Embree 4, which comes from conda-forge through micromamba unless EMBREE4 names its prefix.
# It is loaded at run time, so that building and linting need only the headers of Debian's Embree 3.

BENCHMARKS += bench-rays
EMBREE4 ?= $(BUILD)/bench/embree4
$(eval $(call bench_program,rays,-ldl,tests/support/ray_probe.simd.c))

$(EMBREE4)/lib/libembree4.so:
	$(call conda_create,$(EMBREE4),embree=4)

.PHONY: bench-rays
bench-rays: $(BUILD)/bench/rays $(EMBREE4)/lib/libembree4.so
	@$< $(BENCH_FILES) $(EMBREE4)/lib/libembree4.so
