# The libraries that the npm package and the static binary compile from Debian's sources.

SOURCE_PACKAGES := expat jansson libdeflate libjpeg-turbo libpng1.6 libwebp libyaml libzip libzstd openexr zlib
LIBRARY_TREES ?= $(BUILD)/sources
CHECK_PACKAGES += dpkg-dev

# Copied, so that another system's compiler need not look in /usr/include.
PUBLIC_HEADERS := expat/expat/lib/expat.h expat/expat/lib/expat_external.h jansson/src/jansson.h \
                  libdeflate/libdeflate.h $(addprefix libjpeg-turbo/,jerror.h jmorecfg.h jpeglib.h) \
                  libpng1.6/png.h libpng1.6/pngconf.h libyaml/include/yaml.h libzip/lib/zip.h libzstd/lib/zstd.h \
                  zlib/zconf.h zlib/zlib.h
CONFIGURED_HEADERS = /usr/include/jansson_config.h /usr/include/libpng16/pnglibconf.h /usr/include/zipconf.h
PORTABLE_INCLUDES = -I$(LIBRARY_TREES)/include $(shell $(PKG_CONFIG) --cflags stb OpenEXR)

$(LIBRARY_TREES)/include:
	@$(INSTALL_PACKAGES) dpkg-dev
	@scripts/fetch-sources.sh $(LIBRARY_TREES) $(SOURCE_PACKAGES)
	@mkdir -p $@.new
	@cp -R $(addprefix $(LIBRARY_TREES)/,$(PUBLIC_HEADERS) libwebp/src/webp) $(CONFIGURED_HEADERS) $@.new
	@sed '/define WITH_SIMD/d' /usr/include/$$(dpkg-architecture -q DEB_HOST_MULTIARCH)/jconfig.h >$@.new/jconfig.h
	@mv $@.new $@

$(BUILD)/libraries/%.a: scripts/build-library.sh | $(LIBRARY_TREES)/include
	@echo "CC $*"
	@CC='$(CC)' AR='$(AR)' $< $(LIBRARY_TREES)/$* $@
