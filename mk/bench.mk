# `make bench` runs the benchmarks one at a time. Each bench/NAME/bench.mk adds its target to BENCHMARKS, and
# the Debian packages of its peers to BENCHMARK_PACKAGES.

BENCHMARK_HEADERS += libembree-dev libmeshoptimizer-dev libegl-dev libgl-dev # which `make lint` needs too
BENCHMARK_PACKAGES += $(BENCHMARK_HEADERS) assimp-utils f3d imagemagick npm time

# `$(eval $(call bench_program,NAME,LIBRARIES,MORE_SOURCES))` makes $(BUILD)/bench/NAME of bench/NAME/*.c and
# bench/support. Generated inputs go in $(BENCH_FILES), and ASSETS names a folder of outside models.
BENCH_FILES := $(BUILD)/bench/files
BENCH_SUPPORT := $(call objects_of,$(wildcard bench/support/*.c))

$(BUILD)/obj/bench/%.o: SOURCE_FLAGS += -Ibench -Itests

define bench_program
$(BUILD)/bench/$1: $(call objects_of,$(wildcard bench/$1/*.c) $3) $(BENCH_SUPPORT) $(ARCHIVE)
	@mkdir -p $(BENCH_FILES)
	@$$(LINK) $$^ $$(LIBRARIES) $2 -o $$@
endef

.PHONY: bench
bench:
	@$(INSTALL_PACKAGES) $(SETUP_PACKAGES) $(sort $(BENCHMARK_PACKAGES))
	@$(MAKE) --no-print-directory all
	@failed=; for benchmark in $(BENCHMARKS); do \
	    echo "== $$benchmark"; \
	    $(MAKE) --no-print-directory $$benchmark || failed="$$failed $$benchmark"; \
	done; \
	[ -z "$$failed" ] || { echo "failed:$$failed" >&2; exit 1; }
