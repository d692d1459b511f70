# The templates of the HTML reports are compiled in: src/review/pages/report.js becomes pages_report_js[].
# `make check-pages` drives the finished pages in Chromium.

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

.PHONY: check-pages
check-pages: $(BUILD)/tessera
	tests/review/pages/check.sh $(BUILD)/tessera $(BUILD)/pages
