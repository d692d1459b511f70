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
SONAME := libtessera.so.0

CHECK_PACKAGES += dpkg-dev git

$(BUILD)/libtessera.so.$(VERSION): $(ARCHIVE)
	$(LINK) -shared -Wl,-soname,$(SONAME),--as-needed,--whole-archive $< -Wl,--no-whole-archive $(LIBRARIES) -o $@

# An archive cannot hide what its members share, so they are joined into one first.
$(BUILD)/libtessera.a: $(ARCHIVE)
	$(CC) -r -nostdlib -Wl,--whole-archive $< -o $(BUILD)/obj/libtessera.o
	$(OBJCOPY) --wildcard --keep-global-symbol='tsr_*' $(BUILD)/obj/libtessera.o
	@rm -f $@
	$(AR) qcs $@ $(BUILD)/obj/libtessera.o

.PHONY: release install uninstall deb dist check-install
release: all manual $(BUILD)/libtessera.so.$(VERSION) $(BUILD)/libtessera.a

TO_PREFIX = '$(DESTDIR)$(PREFIX)'
TO_LIBDIR = '$(DESTDIR)$(LIBDIR)'

install: release
	install -D $(BUILD)/tessera -t $(TO_PREFIX)/bin
	$(if $(IMPORTER)$(DRACO_DECODER),install -D $(IMPORTER) $(DRACO_DECODER) -t $(TO_PREFIX)/libexec/tessera)
	install -Dm 644 src/tessera.h -t $(TO_PREFIX)/include
	install -Dm 644 src/tessera/*.h -t $(TO_PREFIX)/include/tessera
	install -Dm 644 $(BUILD)/libtessera.so.$(VERSION) $(BUILD)/libtessera.a -t $(TO_LIBDIR)
	ln -sf libtessera.so.$(VERSION) $(TO_LIBDIR)/$(SONAME)
	ln -sf $(SONAME) $(TO_LIBDIR)/libtessera.so
	scripts/pkg-config-file.sh $(VERSION) '$(PREFIX)' '$(LIBDIR)' '$(LIBRARIES)' | \
	    install -Dm 644 /dev/stdin $(TO_LIBDIR)/pkgconfig/tessera.pc
	install -Dm 644 $(BUILD)/tessera.1 -t $(TO_PREFIX)/share/man/man1
	install -Dm 644 $(BUILD)/tessera.bash $(TO_PREFIX)/share/bash-completion/completions/tessera
	install -Dm 644 docs/scene.schema.json -t $(TO_PREFIX)/share/tessera

uninstall:
	rm -rf $(addprefix $(TO_PREFIX)/,libexec/tessera include/tessera share/tessera)
	rm -f $(addprefix $(TO_PREFIX)/,bin/tessera include/tessera.h share/man/man1/tessera.1) \
	    $(TO_PREFIX)/share/bash-completion/completions/tessera \
	    $(addprefix $(TO_LIBDIR)/,libtessera.a libtessera.so $(SONAME) libtessera.so.$(VERSION) pkgconfig/tessera.pc)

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
