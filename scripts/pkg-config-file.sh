#!/bin/sh
# Prints tessera.pc. It has no Requires.private, which would make users of the shared library install the
# headers of everything that it uses.
#
# usage: pkg-config-file.sh VERSION PREFIX LIBDIR LIBRARIES
set -eu

cat <<END
prefix=$2
libdir=$3
includedir=\${prefix}/include

Name: Tessera
Description: Offline software renderer with the same pixels on every machine
Version: $1
Cflags: -I"\${includedir}"
Libs: -L"\${libdir}" -ltessera
Libs.private: $4 -pthread
END
