# `make packages` fills $(DIST) with what users install without a compiler, and `make check-packages` installs each
# outside the checkout and uses it (docs/install.md). Each package's own file adds itself to both.
# `make check-workflows` lints the GitHub Action, and the workflows of the docs that use it.

CONDA_actionlint := actionlint=1.7

.PHONY: packages check-packages check-workflows
packages:
check-packages:

check-workflows: $(CONDA)/actionlint/installed
	@PATH=$(<D)/bin:$$PATH tests/packages/workflows.sh
