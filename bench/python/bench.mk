# From NumPy arrays to colour and depth arrays, against pyrender on llvmpipe. Both run in one Python, which comes from
# conda-forge through micromamba unless PYRENDER names its prefix.

BENCHMARKS += bench-python
PYRENDER ?= $(BUILD)/bench/pyrender

$(PYRENDER)/bin/python:
	$(call conda_create,$(PYRENDER),pyrender mesalib=26 python=3.11)

.PHONY: bench-python
bench-python: wheel $(PYRENDER)/bin/python
	@rm -rf $(BENCH_FILES)/python
	@$(PYRENDER)/bin/python -m zipfile -e $(DIST)/*.whl $(BENCH_FILES)/python
	@PYTHONPATH=$(BENCH_FILES)/python $(PYRENDER)/bin/python bench/python/compare.py $(BENCH_FILES)/python
