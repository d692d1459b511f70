# The templates of the HTML reports are compiled in: src/review/pages/report.js becomes pages_report_js[].
# `make check-pages` drives the finished pages in each of the BROWSERS.

PAGE_FILES := $(wildcard src/review/pages/*)
LIBRARY_OBJECTS += $(BUILD)/obj/generated/pages.o

$(BUILD)/generated/pages.c: $(PAGE_FILES) mk/pages.mk
	@mkdir -p $(@D)
	@for file in $(PAGE_FILES); do \
	    echo "const char pages_$$(basename $$file | tr . _)[] = {"; \
	    od -An -v -to1 $$file | sed "s/ *\([0-7][0-7]*\)/'\\\\\1',/g"; \
	    echo "0};"; \
	done > $@

$(BUILD)/obj/generated/pages.o: $(BUILD)/generated/pages.c
	@mkdir -p $(@D)
	@$(COMPILE) -c $< -o $@

BROWSERS ?= chromium firefox-esr
CHECK_PACKAGES += $(BROWSERS) npm
PAGE_DRIVERS := puppeteer-core@24.43.1 pngjs@7.0.0

$(BUILD)/page-drivers/installed: mk/pages.mk
	npm install --silent --ignore-scripts --no-audit --no-fund --prefix $(@D) $(PAGE_DRIVERS)
	@touch $@

.PHONY: check-pages
check-pages: $(BUILD)/tessera $(BUILD)/page-drivers/installed
	NODE_PATH=$(abspath $(BUILD))/page-drivers/node_modules node tests/review/pages/check.js $< $(BUILD)/pages $(BROWSERS)
