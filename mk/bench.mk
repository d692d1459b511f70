# `make bench` runs the benchmarks one at a time. Each bench/NAME/bench.mk adds its target to BENCHMARKS, and
# the Debian packages of its peers to BENCHMARK_PACKAGES.

BENCHMARK_HEADERS += libembree-dev libmeshoptimizer-dev libosmesa6-dev # which `make lint` needs too
BENCHMARK_PACKAGES += $(BENCHMARK_HEADERS) assimp-utils f3d imagemagick npm time

.PHONY: bench
bench:
	@$(INSTALL_PACKAGES) $(SETUP_PACKAGES) $(sort $(BENCHMARK_PACKAGES))
	@$(MAKE) --no-print-directory all
	@failed=; for benchmark in $(BENCHMARKS); do \
	    echo "== $$benchmark"; \
	    $(MAKE) --no-print-directory $$benchmark || failed="$$failed $$benchmark"; \
	done; \
	[ -z "$$failed" ] || { echo "failed:$$failed" >&2; exit 1; }
