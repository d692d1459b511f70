# `make setup` installs what building and testing need.

SETUP_PACKAGES := gcc libc6-dev pkg-config libyaml-dev libdeflate-dev libjansson-dev libstb-dev zlib1g-dev \
                  libopenexr-dev libpng-dev libjpeg-dev libzip-dev libexpat1-dev libwebp-dev libzstd-dev \
                  g++ libdraco-dev libassimp-dev libcmocka-dev
INSTALL_PACKAGES = CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' scripts/install-packages.sh
PROCESSORS := $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

# One goal is built on every processor, unless -j says otherwise. Several, like `clean all`, keep their order.
ifeq ($(MAKELEVEL)$(word 2,$(filter-out setup,$(MAKECMDGOALS))),0)
MAKEFLAGS += -j$(PROCESSORS)
endif

.PHONY: setup
setup:
	@$(INSTALL_PACKAGES) $(SETUP_PACKAGES)

# The other goals of `make setup test` must see the new compiler and libraries from their first line. Make
# brings an included file up to date before anything else, and then starts again.
ifeq ($(filter setup,$(MAKECMDGOALS))$(MAKE_RESTARTS)$(findstring n,$(filter-out -%,$(firstword $(MAKEFLAGS)))),setup)
ifneq ($(shell $(INSTALL_PACKAGES) --list-missing $(SETUP_PACKAGES)),)
include $(BUILD)/installed.mk
$(BUILD)/installed.mk: setup
	@mkdir -p $(@D) && touch $@
endif
endif

# Takes a prefix and its packages.
conda_create = micromamba create --quiet --yes --prefix $(abspath $1) --override-channels --channel conda-forge $2

# A program of conda-forge, in $(CONDA)/NAME/bin. CONDA_NAME is its package and version.
$(CONDA)/%/installed:
	$(call conda_create,$(@D),$(CONDA_$*))
	@touch $@

# What `make lint` and the checks need besides.
.PHONY: setup-checks
setup-checks:
	@$(INSTALL_PACKAGES) $(SETUP_PACKAGES) $(LINT_PACKAGES) $(CHECK_PACKAGES) $(sort $(BENCHMARK_HEADERS))
