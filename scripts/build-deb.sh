#!/bin/sh
# Packs what is installed under FOLDER/debian/tessera into a .deb beside FOLDER.
#
# usage: build-deb.sh VERSION FOLDER
set -eu
umask 022

version=$1
cd "$2"
root=debian/tessera
command=$root/usr/bin/tessera
library=$(find "$root" -name "libtessera.so.$version")
importer=$(find "$root" -name tessera-assimp)
draco=$(find "$root" -name tessera-draco)

strip --strip-unneeded "$command" "$library" ${importer:+"$importer"} ${draco:+"$draco"}
strip --strip-debug "${library%.so.*}.a"
gzip -9n "$root/usr/share/man/man1/tessera.1"

mkdir "$root/DEBIAN"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
objdump -p "$library" | sed -n "s/ *SONAME *libtessera.so.\(.*\)/libtessera \1 tessera (>= $version)/p" \
    >"$root/DEBIAN/shlibs"

cat >debian/changelog <<END
tessera ($version) unstable; urgency=medium

  * Version $version.

 -- Tessera developers <tessera@localhost>  $(date -R)
END

# assimp and libdraco are only recommended: the formats that Tessera reads itself work without them.
cat >debian/control <<'END'
Source: tessera
Section: graphics
Priority: optional
Maintainer: Tessera developers <tessera@localhost>

Package: tessera
Architecture: any
Depends: ${shlibs:Depends}
Recommends: ${shlibs:Recommends}
Description: offline software renderer with the same pixels on every machine
 Renders scene files and 3D models to images without a GPU, and checks them
 against golden images. This package has the command and the C library.
END
dpkg-shlibdeps "$command" "$library" ${importer:+-dRecommends "$importer"} ${draco:+-dRecommends "$draco"}
dpkg-gencontrol -P"$root"
dpkg-deb --root-owner-group -Zgzip --build "$root" ..
