# Checks on models from outside the project (docs/formats.md).
#   make conformance ASSETS=DIR     renders each model under DIR onto contact sheets; lists warnings and failures
#   make check-blender ASSETS=DIR   holds their geometry and normals against Blender's import

.PHONY: conformance check-blender
conformance: all
	@$(INSTALL_PACKAGES) imagemagick fonts-dejavu-core
	@tests/conformance/run.sh $(BUILD)/tessera '$(ASSETS)' out/conformance

$(BUILD)/print-triangles: $(call objects_of,tests/conformance/print_triangles.c) $(ARCHIVE)
	@$(LINK) $^ $(LIBRARIES) -o $@

check-blender: $(BUILD)/print-triangles
	@$(INSTALL_PACKAGES) blender python3-numpy
	@blender --background --factory-startup --python-exit-code 2 --python tests/conformance/against_blender.py \
	    -- $< '$(or $(ASSETS),$(error set ASSETS to a folder of models))'
