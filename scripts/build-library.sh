#!/bin/sh
# Compiles what Tessera uses of a library into NAME.a, from the sources that fetch-sources.sh unpacked. The libraries'
# own build systems would spend longer probing the compiler than compiling. Settings that are the same on every system
# are read from the headers of Debian's -dev packages.
#
# usage: CC=COMPILER AR=ARCHIVER build-library.sh SOURCES/NAME FOLDER/NAME.a
set -eu

source=$(realpath "$1")
archive=$(realpath -m "$2")
rm -rf "${archive%.a}" "$archive"
mkdir -p "${archive%.a}"
cd "${archive%.a}"

compile() {
    $CC -O2 -w -ffp-contract=off -ffunction-sections -fdata-sections -DNDEBUG -I. -I"$source/../zlib" \
        -isystem "$source/../include" -c "$@"
}

# Prints the paths of the .c files in a folder whose names match the first pattern and not the second.
files() {
    find "$source/$1" -maxdepth 1 -name '*.c' | grep -E "/($2)\.c$" | grep -vE "/(${3-})\.c$"
}

version=$(sed -n '1s/.*(\([0-9]*:\)\{0,1\}\([0-9.]*\).*/\2/p' "$source/debian/changelog")

# shellcheck disable=SC2046 # lists of files
case ${source##*/} in
expat)
    printf '#define %s\n' 'BYTEORDER 1234' 'XML_CONTEXT_BYTES 1024' 'XML_DEV_URANDOM 1' 'XML_DTD 1' \
        'XML_GE 1' 'XML_NS 1' >expat_config.h
    compile $(files expat/lib 'xmlparse|xmlrole|xmltok')
    ;;
jansson)
    printf '#define %s 1\n' HAVE_ATOMIC_BUILTINS HAVE_CLOSE HAVE_FCNTL_H HAVE_OPEN HAVE_READ HAVE_STDINT_H \
        HAVE_UNISTD_H USE_URANDOM >jansson_private_config.h
    compile -DHAVE_CONFIG_H $(files src '.*')
    ;;
libdeflate)
    compile $(files lib '.*' 'gzip.*')
    ;;
libjpeg-turbo)
    printf '#define %s\n' 'BUILD ""' 'INLINE inline __attribute__((always_inline))' 'THREAD_LOCAL _Thread_local' \
        'PACKAGE_NAME "libjpeg-turbo"' "VERSION \"$version\"" 'SIZEOF_SIZE_T __SIZEOF_SIZE_T__' FALLTHROUGH >jconfigint.h
    cp "$source/jversion.h.in" jversion.h
    compile $(files . 'jd.*|jidct.*|jquant.|jmem.*|jaricom|jcomapi|jerror|jutils|jsimd_none' '.*(565|ext|-tj)|jdatadst')
    ;;
libpng1.6)
    compile $(files . 'png.*' 'pngtest')
    ;;
libwebp)
    compile -I"$source" $(files src/dec '.*') $(files src/utils '.*') \
        $(files src/dsp '.*' '.*(enc|cost|ssim|mips|msa|neon|sse).*')
    ;;
libyaml)
    compile -I"$source/include" -DYAML_VERSION_STRING="\"$version\"" \
        $(echo "$version" | awk -F . '{ print "-DYAML_VERSION_MAJOR=" $1, "-DYAML_VERSION_MINOR=" $2, "-DYAML_VERSION_PATCH=" $3 }') \
        $(files src 'api|loader|parser|reader|scanner')
    ;;
libzip)
    printf '#define HAVE_%s\n' FILENO FSEEKO FTELLO LOCALTIME_R MKSTEMP SNPRINTF STDBOOL_H STRCASECMP STRDUP STRINGS_H \
        STRTOLL STRTOULL UNISTD_H >config.h
    printf '%s\n' '#define SIZEOF_OFF_T 8' '#define SIZEOF_SIZE_T __SIZEOF_SIZE_T__' '#include "zipconf.h"' >>config.h
    # The messages are comments in zip.h, each after a letter for the kind of its detail.
    errors=$(sed -n 's|^#define ZIP_ER_[A-Z_]* [0-9]* */\* \(.*\) \*/|\1|p' "$source/lib/zip.h")
    cat >zip_err_str.c <<END
#include "zipint.h"
enum { N = ZIP_ET_NONE, S = ZIP_ET_SYS, Z = ZIP_ET_ZLIB };
const char *const _zip_err_str[] = {$(echo "$errors" | sed 's/. \(.*\)/"\1",/')};
const int _zip_err_type[] = {$(echo "$errors" | sed 's/ .*/,/')};
const int _zip_nerr_str = sizeof _zip_err_str / sizeof *_zip_err_str;
END
    compile -I"$source/lib" zip_err_str.c $(files lib 'zip_.*' '.*(bzip2|xz|crypto_|win32|winzip|uwp|libzip_version).*')
    ;;
libzstd)
    compile -DZSTD_DISABLE_ASM $(files lib/common '.*' 'pool|threading') $(files lib/decompress '.*')
    ;;
openexr)
    compile -DIMATH_HALF_NO_LOOKUP_TABLE -I"$source/src/lib/OpenEXRCore" $(pkg-config --cflags OpenEXR) \
        $(files src/lib/OpenEXRCore '.*')
    ;;
zlib)
    compile $(files . '.*' 'gz.*|infback')
    ;;
*)
    echo "There is no recipe for $1" >&2
    exit 1
    ;;
esac
$AR qcs "$archive" ./*.o
