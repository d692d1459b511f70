# `make static` links this build's objects into one file that needs nothing of the system but its kernel
# (docs/install.md). Debian has archives of all the libraries but libzip and OpenEXR.

STATIC := $(BUILD)/obj/static
STATIC_BINARY := $(DIST)/tessera-linux-$(firstword $(subst -, ,$(MACHINE)))
STATIC_COMPILED := libzip openexr
STATIC_ARCHIVES := yaml deflate jansson png16 jpeg expat webp zstd z draco
STATIC_NOTICES := libyaml-dev libdeflate-dev libjansson-dev libpng-dev libjpeg62-turbo-dev libexpat1-dev libwebp-dev \
                  libzstd-dev zlib1g-dev libdraco-dev libimath-dev libstb-dev libc6-dev libgcc-s1 \
                  $(addprefix $(LIBRARY_TREES)/,$(STATIC_COMPILED))

.PHONY: static check-static
packages: static
check-packages: check-static
static: $(STATIC_BINARY)

check-static: $(STATIC_BINARY)
	@tests/packages/static.sh $<

$(STATIC)/command.o: $(BUILD)/obj/src/cli/main.o
$(STATIC)/draco.o: $(BUILD)/obj/src/draco_decoder/main.o
$(STATIC)/command.o $(STATIC)/draco.o:
	@mkdir -p $(@D)
	@$(OBJCOPY) --redefine-sym main=$(basename $(@F))_main $< $@

$(STATIC)/notices.o: mk/static.mk scripts/notices.sh | $(LIBRARY_TREES)/include
	@mkdir -p $(@D)
	@scripts/notices.sh $(STATIC_NOTICES) >$(@D)/NOTICES
	@printf '%s\n' '.section .rodata' '.globl notices' 'notices: .incbin "$(@D)/NOTICES"' '.byte 0' | \
	    $(CC) -x assembler -Wa,--noexecstack -c - -o $@

# The linker warns of any part of the C library that would load others at run time.
$(STATIC_BINARY): $(addprefix $(STATIC)/,command.o draco.o notices.o) \
                  $(call objects_of,src/static/main.c $(filter-out src/cli/main.c,$(wildcard src/cli/*.c))) \
                  $(ARCHIVE) $(STATIC_COMPILED:%=$(BUILD)/libraries/%.a)
	@mkdir -p $(@D)
	@echo "LINK $@"
	@$(CXX) -static -s -pthread -Wl,--gc-sections,--fatal-warnings $^ $(addprefix -l,$(STATIC_ARCHIVES)) -o $@
