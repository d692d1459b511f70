# `make demo` renders the showcase. `make reference` rewrites the scene reference and the JSON Schema from the
# key tables, and `make test` fails while they are stale.

REFERENCE_TOOL := $(BUILD)/scene-reference

$(REFERENCE_TOOL): $(call objects_of,$(wildcard src/reference/*.c)) $(ARCHIVE)
	@$(LINK) $^ $(LIBRARIES) -o $@

.PHONY: demo reference test-reference
demo: all
	$(BUILD)/tessera render scenes/showcase.scene.yaml -o out/showcase.png

reference: $(REFERENCE_TOOL)
	$(REFERENCE_TOOL) page > docs/scene-reference.md
	$(REFERENCE_TOOL) schema > docs/scene.schema.json

test: test-reference
test-reference: $(REFERENCE_TOOL)
	@$(REFERENCE_TOOL) page | diff docs/scene-reference.md - && \
	 $(REFERENCE_TOOL) schema | diff docs/scene.schema.json - || \
	 { echo "The scene reference is stale: run 'make reference'." >&2; exit 1; }
