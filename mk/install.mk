# Installing and packaging (docs/install.md).
#   make release         builds all that is installed, so that `sudo make install` only copies
#   make install         honours PREFIX, LIBDIR and DESTDIR, as does `make uninstall`
#   make deb, make dist  a Debian package of this build, and a tarball of the committed sources
#   make check-install   installs from the package and from a clone, and runs the examples of docs/c-api.md

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
OBJCOPY ?= objcopy
VERSION := $(shell sed -n 's/.*TSR_VERSION "\(.*\)"/\1/p' src/tessera/context.h)

# Rises only if a compiled program would stop working.
ABI := 0

CHECK_PACKAGES += dpkg-dev git

# An archive cannot hide what its members share, so they are joined into one first. Apple's linker hides it then.
ifdef IS_MACOS
shared_name = libtessera$1.dylib
SHARED_FLAGS = -dynamiclib -install_name '$(LIBDIR)/$(SONAME)' -Wl,-dead_strip_dylibs
whole_archive = -Wl,-force_load,$1
else
shared_name = libtessera.so$1
SHARED_FLAGS = -shared -Wl,-soname,$(SONAME),--as-needed
whole_archive = -Wl,--whole-archive $1 -Wl,--no-whole-archive
endif
SONAME := $(call shared_name,.$(ABI))
SHARED_LIBRARY := $(call shared_name,.$(VERSION))

$(BUILD)/$(SHARED_LIBRARY): $(ARCHIVE)
	$(LINK) $(SHARED_FLAGS) $(call whole_archive,$<) $(LIBRARIES) -o $@

$(BUILD)/libtessera.a: $(ARCHIVE)
	$(CC) -r -nostdlib $(call whole_archive,$<) -o $(BUILD)/obj/libtessera.o
	$(if $(IS_MACOS),,$(OBJCOPY) --wildcard --keep-global-symbol='tsr_*' $(BUILD)/obj/libtessera.o)
	@rm -f $@
	$(AR) qcs $@ $(BUILD)/obj/libtessera.o

.PHONY: release install uninstall deb dist check-install
release: all manual $(BUILD)/$(SHARED_LIBRARY) $(BUILD)/libtessera.a

TO_PREFIX = '$(DESTDIR)$(PREFIX)'
TO_LIBDIR = '$(DESTDIR)$(LIBDIR)'

install: release
	umask 022 && mkdir -p $(TO_LIBDIR)/pkgconfig $(addprefix $(TO_PREFIX)/,bin include/tessera share/man/man1 share/tessera \
	    share/bash-completion/completions $(if $(IMPORTER)$(DRACO_DECODER),libexec/tessera))
	install $(BUILD)/tessera $(TO_PREFIX)/bin
	$(if $(IMPORTER)$(DRACO_DECODER),install $(IMPORTER) $(DRACO_DECODER) $(TO_PREFIX)/libexec/tessera)
	install -m 644 src/tessera.h $(TO_PREFIX)/include
	install -m 644 src/tessera/*.h $(TO_PREFIX)/include/tessera
	install -m 644 $(BUILD)/$(SHARED_LIBRARY) $(BUILD)/libtessera.a $(TO_LIBDIR)
	ln -sf $(SHARED_LIBRARY) $(TO_LIBDIR)/$(SONAME)
	ln -sf $(SONAME) $(TO_LIBDIR)/$(call shared_name)
	scripts/pkg-config-file.sh $(VERSION) '$(PREFIX)' '$(LIBDIR)' '$(LIBRARIES)' >$(TO_LIBDIR)/pkgconfig/tessera.pc
	chmod 644 $(TO_LIBDIR)/pkgconfig/tessera.pc
	install -m 644 $(BUILD)/tessera.1 $(TO_PREFIX)/share/man/man1
	install -m 644 $(BUILD)/tessera.bash $(TO_PREFIX)/share/bash-completion/completions/tessera
	install -m 644 docs/scene.schema.json $(TO_PREFIX)/share/tessera

uninstall:
	rm -rf $(addprefix $(TO_PREFIX)/,libexec/tessera include/tessera share/tessera)
	rm -f $(addprefix $(TO_PREFIX)/,bin/tessera include/tessera.h share/man/man1/tessera.1) \
	    $(TO_PREFIX)/share/bash-completion/completions/tessera \
	    $(addprefix $(TO_LIBDIR)/,libtessera.a $(call shared_name) $(SONAME) $(SHARED_LIBRARY) pkgconfig/tessera.pc)

DEB_FOLDER := $(BUILD)/package

deb: release
	@$(INSTALL_PACKAGES) dpkg-dev
	@rm -rf $(DEB_FOLDER)
	@$(MAKE) --silent install DESTDIR=$(DEB_FOLDER)/debian/tessera PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -q DEB_HOST_MULTIARCH)
	@scripts/build-deb.sh $(VERSION) $(DEB_FOLDER)

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=tessera-$(VERSION)/ -o $(BUILD)/tessera-$(VERSION).tar.gz HEAD

check-install: deb
	+@tests/install/check.sh $(BUILD) $(VERSION)
