# The Python package (docs/python.md).
#   make wheel         a wheel in $(DIST) that carries the library, the command and what they link
#   make check-wheel   installs it outside the checkout, and also from a git URL, and uses it

PYTHON ?= python3
WHEEL_FILES = $(BUILD)/$(SHARED_LIBRARY) $(BUILD)/tessera $(DRACO_DECODER) $(IMPORTER)
WHEEL_CHECK_PACKAGES := git python3-pip python3-venv python3-numpy python3-pytest python3-pytest-xdist

CHECK_PACKAGES += patchelf $(WHEEL_CHECK_PACKAGES)

.PHONY: wheel check-wheel wheel-needs wheel-files
packages: wheel
check-packages: check-wheel

wheel: $(WHEEL_FILES)
	@$(INSTALL_PACKAGES) python3 patchelf
	@rm -f $(DIST)/*.whl
	@PYTHONPATH=python $(PYTHON) -B -m backend $(DIST) $^

check-wheel: wheel
	@$(INSTALL_PACKAGES) $(WHEEL_CHECK_PACKAGES)
	@tests/python/check.sh $(DIST)/*.whl

# The next two are for pip, which must install nothing on the system. The helper programs are optional.
wheel-needs:
	@missing=$$($(INSTALL_PACKAGES) --list-missing \
	    $(filter-out g++ libdraco-dev libassimp-dev libcmocka-dev,$(SETUP_PACKAGES))); \
	[ -z "$$missing" ] || { \
	    echo "Building Tessera needs these Debian packages, or your system's equivalents:"; \
	    echo "    apt-get install $$missing"; exit 1; } >&2

wheel-files: $(WHEEL_FILES)
	@echo $^
