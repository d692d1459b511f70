# Frames against llvmpipe: Debian's, and a newer one from conda-forge through micromamba, unless MESA names its prefix.

BENCHMARKS += bench-speed
BENCHMARK_PACKAGES += libegl-mesa0 libgl1-mesa-dri
MESA ?= $(BUILD)/bench/mesa
$(eval $(call bench_program,speed,-lEGL -lGL))

$(MESA)/lib/libEGL_mesa.so.0:
	$(call conda_create,$(MESA),mesalib=26)

.PHONY: bench-speed
bench-speed: $(BUILD)/bench/speed $(MESA)/lib/libEGL_mesa.so.0
	@$< $(BENCH_FILES) $(abspath $(MESA))/lib $(abspath $(ASSETS))
