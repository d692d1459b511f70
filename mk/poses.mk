# `make check-poses ASSETS=DIR` compares the posed vertices of Khronos's sample models, which it looks for in
# DIR/gltf, and of the example figure, with Blender's and with the glTF specification's formulas.

$(BUILD)/print-poses: $(call objects_of,tests/poses/print_poses.c) $(ARCHIVE)
	@$(LINK) $^ $(LIBRARIES) -o $@

POSED_SAMPLES := Fox RiggedSimple RiggedFigure AnimatedMorphCube InterpolationTest SimpleMorph SimpleSkin

.PHONY: check-poses
check-poses: $(BUILD)/print-poses
	@[ -d '$(ASSETS)/gltf' ] || { echo "usage: make check-poses ASSETS=DIR, with the models in DIR/gltf" >&2; exit 2; }
	@$(INSTALL_PACKAGES) blender python3-numpy
	@blender --background --factory-startup --python-exit-code 1 --python tests/poses/compare.py -- $< \
	    scenes/models/figure.gltf $(foreach name,$(POSED_SAMPLES),'$(ASSETS)/gltf/$(name)/$(name).gltf') >$(BUILD)/blender.log
