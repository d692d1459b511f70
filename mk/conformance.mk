# Checks on models from outside the project (docs/formats.md).
#   make conformance ASSETS=DIR   renders each model under DIR onto contact sheets; lists warnings and failures

.PHONY: conformance
conformance: all
	@$(INSTALL_PACKAGES) imagemagick fonts-dejavu-core
	@tests/conformance/run.sh $(BUILD)/tessera '$(ASSETS)' out/conformance
