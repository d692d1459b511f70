# Checks of glTF against Khronos's own tools and the usual optimisers, which come from npm (docs/formats.md).
#   make check-khronos ASSETS=DIR       renders each glTF under DIR beside the sample renderer, into out/khronos
#   make check-compression ASSETS=DIR   renders each after gltfpack and gltf-transform
#   make check-basis                    holds the KTX2 decoder against Basis Universal's transcoder
# MODELS is a regular expression that chooses among the models. PANORAMA is an .hdr file, by default DIR's first.

KHRONOS ?= $(BUILD)/khronos
KHRONOS_SCRIPTS := $(patsubst tests/conformance/khronos/%,$(KHRONOS)/%,$(wildcard tests/conformance/khronos/*))
KHRONOS_ASSETS = '$(or $(ASSETS),$(error set ASSETS to a folder of models))'
PANORAMA ?= $(shell find $(KHRONOS_ASSETS) -name '*.hdr' | sort | head -n 1)

# Node looks for packages beside the script that imports them.
$(KHRONOS_SCRIPTS): $(KHRONOS)/%: tests/conformance/khronos/%
	@mkdir -p $(@D)
	@cmp -s $< $@ || cp $< $@

$(KHRONOS)/installed: $(KHRONOS)/package.json
	@$(INSTALL_PACKAGES) npm
	@cd $(KHRONOS) && npm install --silent --no-audit --no-fund
	@touch $@

.PHONY: check-khronos check-compression check-basis
check-khronos check-compression check-basis: all $(KHRONOS_SCRIPTS) $(KHRONOS)/installed

check-khronos:
	@$(INSTALL_PACKAGES) chromium
	@node $(KHRONOS)/check_viewer.mjs $(BUILD)/tessera $(KHRONOS_ASSETS) \
	    '$(or $(PANORAMA),$(error set PANORAMA to an .hdr file))' $(KHRONOS)/pictures out/khronos '$(MODELS)'

check-compression:
	@node $(KHRONOS)/check_compression.mjs $(BUILD)/tessera $(KHRONOS_ASSETS) $(KHRONOS)/compressed '$(MODELS)'

check-basis:
	@node $(KHRONOS)/check_basis.mjs $(BUILD)/tessera $(KHRONOS)/basis
