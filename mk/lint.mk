# `make lint` checks the layout and the logic of all code. `make tidy/FILE` runs clang-tidy on one file.

LINT_PACKAGES := clang-format clang-tidy shellcheck
find_code = $(sort $(shell find $(wildcard src tests bench scripts) -name '$1'))
C_SOURCES := $(call find_code,*.c)
PYTHON_SOURCES := $(call find_code,*.py)
PYTHON_SCRIPTS := $(filter-out tests/python/test_% tests/python/conftest.py,$(PYTHON_SOURCES)) # tests need no types
MYPY = mypy --strict --ignore-missing-imports --no-error-summary --cache-dir $(BUILD)/mypy

# Kernels are checked at the baseline's width, and each wider set's primitives through base/wide.h.
TIDY_SOURCES := $(addprefix tidy/,$(C_SOURCES))
TIDY_SETS := $(addprefix tidy-,$(INSTRUCTION_SETS))

# The analyser never finishes the paths through nested loops. Its own limit on them takes five times as long.
TIDY = clang-tidy --quiet $1 -- -x c $(SOURCE_FLAGS) -Itests -Ibench -fno-caret-diagnostics \
       -Xclang -analyzer-config -Xclang max-nodes=40000

.PHONY: lint lint-format lint-layers lint-entry-points lint-scripts lint-python $(TIDY_SOURCES) $(TIDY_SETS)
lint: lint-format lint-layers lint-entry-points lint-scripts lint-python $(TIDY_SOURCES) $(TIDY_SETS)

lint-format:
	@clang-format --dry-run --Werror $(C_SOURCES) $(call find_code,*.h)

lint-layers:
	@scripts/check-layers.sh $(LIBRARY_FOLDERS)

lint-entry-points:
	@scripts/check-entry-points.sh $(LIBRARY_SOURCES)

lint-scripts:
	@shellcheck .ci/run $(call find_code,*.sh)

lint-python:
	@flake8 --max-line-length 110 --extend-ignore E203 python $(PYTHON_SOURCES)
	@$(MYPY) python
	@for file in $(PYTHON_SCRIPTS); do MYPYPATH=python $(MYPY) $$file || exit; done

LINT_PACKAGES += flake8 mypy python3-numpy python3-pytest

# Ruff sets the layout of the package, its tests and its benchmark. Debian 12 lacks it.
CONDA_ruff := ruff=0.16
RUFF_FOLDERS := python tests/python bench/python

.PHONY: lint-ruff
lint: lint-ruff
ifneq ($(shell command -v micromamba),)
lint-ruff: $(CONDA)/ruff/installed
	@$(<D)/bin/ruff check --quiet --no-cache $(RUFF_FOLDERS)
	@$(<D)/bin/ruff format --quiet --no-cache --diff $(RUFF_FOLDERS)
else
lint-ruff:
	@echo "NOT RUN: ruff, as it comes from conda-forge, through micromamba"
endif

$(TIDY_SOURCES): tidy/%:
	@echo "TIDY $*"
	@$(call TIDY,$*) $(if $(filter %.simd.c,$*),$(ISA_FLAGS_baseline))

$(TIDY_SETS): tidy-%:
	@echo "TIDY src/base/wide.h ($*)"
	@$(call TIDY,src/base/wide.h) $(ISA_FLAGS_$*)
