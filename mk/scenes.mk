# `make demo` renders the showcase, and `make pictures` the pictures in the docs. `make reference` rewrites the
# scene reference and the JSON Schema from the key tables. `make test` fails while those two are stale, and checks
# the example scenes against their goldens.

DOCGEN := $(BUILD)/docgen

$(DOCGEN): $(call objects_of,$(wildcard src/docgen/*.c)) $(ARCHIVE)
	@$(LINK) $^ $(LIBRARIES) -o $@

.PHONY: demo pictures reference test-reference test-scenes
demo: all
	$(BUILD)/tessera render scenes/showcase.scene.yaml -o out/showcase.png

pictures: all
	for name in showcase relief; do \
	    $(BUILD)/tessera render scenes/$$name.scene.yaml --size 1280x720 --samples 16 -o docs/images/$$name.jpg || exit; \
	done
	$(BUILD)/tessera render scenes/cornell.scene.yaml --size 480x480 --samples 16 -o docs/images/cornell.jpg
	$(BUILD)/tessera render scenes/glass.scene.yaml --size 640x360 -o docs/images/glass.jpg

reference: $(DOCGEN)
	$(DOCGEN) page > docs/scene-reference.md
	$(DOCGEN) schema > docs/scene.schema.json

test: test-reference test-scenes
test-scenes: $(BUILD)/tessera
	@$< test scenes --quiet --out $(BUILD)/scenes-report

test-reference: $(DOCGEN)
	@$(DOCGEN) page | diff docs/scene-reference.md - && \
	 $(DOCGEN) schema | diff docs/scene.schema.json - || \
	 { echo "The scene reference is stale: run 'make reference'." >&2; exit 1; }
