# `make check-release` builds each commit of tests/release/releases.txt from git, and shows that what was made for
# it still works (docs/upgrading.md). `make check-release-COMMIT` checks one, and CASES='determinism/sh*' only
# those cases' pixels.

CHECK_PACKAGES += git python3-yaml
RELEASES := $(shell sed 's/\#.*//' tests/release/releases.txt)
RELEASE_TREES := $(BUILD)/releases

$(RELEASE_TREES)/%/Makefile:
	@git cat-file -e '$*^{commit}' || { echo "The release $* is not in this clone: fetch its history." >&2; exit 1; }
	@mkdir -p $(@D)
	@git archive $* | tar -x -C $(@D)

# The wider instruction sets give the same pixels, so only benchmarks build them.
$(RELEASE_TREES)/%/installed/bin/tessera: $(RELEASE_TREES)/%/Makefile
	+@$(MAKE) --silent -C $(<D) BUILD=baseline BASELINE_ONLY=1 DESTDIR= PREFIX=$(abspath $(<D))/installed \
	    LIBDIR=$(abspath $(<D))/installed/lib install >/dev/null

$(RELEASE_TREES)/%/build/tessera: $(RELEASE_TREES)/%/Makefile
	+@$(MAKE) --silent -C $(<D) BUILD=build all >/dev/null

RELEASE_CHECKS := $(addprefix check-release-,$(RELEASES))
.PHONY: check-release $(RELEASE_CHECKS)
check-release: $(RELEASE_CHECKS)

$(RELEASE_CHECKS): check-release-%: $(RELEASE_TREES)/%/installed/bin/tessera all $(BUILD)/libtessera.so.$(VERSION)
	@/usr/bin/python3 -B tests/release/check.py $(RELEASE_TREES)/$* $(BUILD)/tessera $(lastword $^) \
	    tests/release/$*.corrections $(if $(CASES),'$(CASES)')
