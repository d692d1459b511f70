# `make npm` builds the npm package: the command in WebAssembly, and src/npm around it (docs/npm.md).

WASM_PACKAGES := emscripten npm
CHECK_PACKAGES += $(WASM_PACKAGES)
WASM := $(BUILD)/wasm
NPM_FOLDER := $(BUILD)/npm
NPM_COMMAND := $(BUILD)/npm-installed/node_modules/.bin/tessera
NPM_TARBALL = $(DIST)/tessera-render-$(VERSION).tgz

# emcc takes longer to start than most files to compile, so its Clang is called directly.
WASM_CC = $(shell em-config LLVM_ROOT)/clang-$(shell em-config CLANG_ADD_VERSION) $(shell emcc --cflags -pthread -msimd128)

.PHONY: npm check-npm lint-npm npm-installed build-wasm wasm-tools
packages: npm
check-packages: check-npm
lint: lint-npm
npm: $(NPM_TARBALL)

check-npm: $(NPM_TARBALL)
	@tests/packages/npm.sh $<

wasm-tools:
	@$(INSTALL_PACKAGES) $(WASM_PACKAGES)

build-wasm: wasm-tools $(LIBRARY_TREES)/include
	@$(MAKE) --no-print-directory BUILD=$(WASM) LIBRARY_TREES=$(LIBRARY_TREES) CC='$(WASM_CC)' AR=emar PIC= \
	    CFLAGS='-O2 $(filter -Werror,$(CFLAGS))' CPPFLAGS= PACKAGE_FLAGS='$(PORTABLE_INCLUDES)' $(WASM)/tessera.js

# src/npm/system.c takes the place of Emscripten's file system. The command runs on a thread of its own, which leaves
# the first free to start workers and take signals. WebAssembly has no guard pages, so stacks are as large as Linux's.
WASM_SETTINGS := ENVIRONMENT=node,worker MODULARIZE EXPORT_NAME=start WASM_BIGINT FILESYSTEM=0 \
                 PROXY_TO_PTHREAD EXIT_RUNTIME ALLOW_MEMORY_GROWTH MAXIMUM_MEMORY=4GB INITIAL_MEMORY=32MB TOTAL_STACK=8MB \
                 DEFAULT_PTHREAD_STACK_SIZE=8MB NODEJS_CATCH_EXIT=0 NODEJS_CATCH_REJECTION=0 ASSERTIONS=0 \
                 EXPORTED_FUNCTIONS=_main,_raise EXPORTED_RUNTIME_METHODS=ENV

$(BUILD)/tessera.js: $(call objects_of,$(wildcard src/cli/*.c src/npm/*.c)) $(ARCHIVE) \
                     $(SOURCE_PACKAGES:%=$(BUILD)/libraries/%.a)
	@echo "LINK $@"
	@NODE_PATH=/usr/share/nodejs emcc -O1 -pthread -msimd128 -Wno-pthreads-mem-growth $(addprefix -s,$(WASM_SETTINGS)) \
	    -Wl,--wrap=thread_without_signals $^ -o $@

$(NPM_TARBALL): build-wasm
	@rm -rf $(NPM_FOLDER) && mkdir -p $(NPM_FOLDER) $(@D)
	@cp src/npm/*.js src/npm/index.d.ts $(addprefix $(WASM)/tessera.,js worker.js wasm) $(NPM_FOLDER)
	@cp docs/npm.md $(NPM_FOLDER)/README.md
	@sed 's/"0.0.0"/"$(VERSION)"/' src/npm/package.json >$(NPM_FOLDER)/package.json
	@scripts/notices.sh $(addprefix $(LIBRARY_TREES)/,$(SOURCE_PACKAGES)) emscripten libimath-dev libstb-dev \
	    >$(NPM_FOLDER)/NOTICES
	@cd $(NPM_FOLDER) && npm pack --silent --pack-destination $(abspath $(@D))

npm-installed: $(NPM_TARBALL)
	@rm -rf $(BUILD)/npm-installed
	@npm install --silent --offline --no-audit --no-fund --prefix $(BUILD)/npm-installed $(abspath $<)

JS_LINTERS := eslint@9.39.1 @eslint/js@9.39.1 typescript@5.9.3 @types/node@18.19.130
JS_MODULES := $(abspath $(BUILD))/js-linters/node_modules

$(BUILD)/js-linters/installed: mk/npm.mk
	npm install --silent --ignore-scripts --no-audit --no-fund --prefix $(@D) $(JS_LINTERS)
	@touch $@

lint-npm: $(BUILD)/js-linters/installed
	@NODE_PATH=$(JS_MODULES) $(JS_MODULES)/.bin/eslint --config scripts/eslint.config.js --max-warnings 0 \
	    src/npm tests/packages
	@$(JS_MODULES)/.bin/tsc --noEmit --strict --allowJs --checkJs --module node16 --target es2022 \
	    --typeRoots $(JS_MODULES)/@types --types node src/npm/*.js src/npm/*.d.ts

tidy/src/npm/%: SOURCE_FLAGS += --target=wasm32-unknown-emscripten --sysroot=$(shell em-config CACHE)/sysroot -pthread
