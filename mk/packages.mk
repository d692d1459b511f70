# `make packages` fills $(DIST) with what users install without a compiler, and `make check-packages` installs each
# outside the checkout and uses it (docs/install.md). Each package's own file adds itself to both.

.PHONY: packages check-packages
packages:
check-packages:
