#!/bin/sh
# Installs Tessera from its package and from a clone, each into a scratch folder, and uses it from there.
#
# usage: check.sh BUILD VERSION    (from the top of the sources, after `make deb`)
set -eu

sources=$PWD
build=$(realpath "$1")
version=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "$*" >&2
    exit 1
}

# Takes the prefix and the library folder.
check_exports() {
    declared=$(cat "$1"/include/tessera/*.h | grep -E '^TSR_API' | grep -oE 'tsr_[a-z_]+\(' | tr -d '(' | sort)
    shared=$(nm -D --defined-only -j "$2/libtessera.so" | sort)
    static=$(nm -g --defined-only -j "$2/libtessera.a" | sort)
    [ "$shared" = "$declared" ] || fail "libtessera.so does not export just what the headers declare: $shared"
    [ "$static" = "$declared" ] || fail "libtessera.a does not export just what the headers declare: $static"
    clang -x c++ -Wall -Wextra -pedantic -Werror -fsyntax-only "$1/include/tessera.h"
}

# Takes the same, and works in a new folder. The pictures must be those of the build in the sources.
check_installed() (
    cd "$(mktemp -d -p "$scratch")"
    for file in man/man1/tessera.1 bash-completion/completions/tessera tessera/scene.schema.json; do
        [ -s "$1/share/$file" ] || [ -s "$1/share/$file.gz" ] || fail "share/$file is not installed"
    done
    check_exports "$1" "$2"

    printf 'OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n' >for-assimp.off
    echo 'objects: [{shape: torus, segments: 12}, {mesh: for-assimp.off}]' >a.scene.yaml
    "$1/bin/tessera" render a.scene.yaml --size 64x48 --strict --quiet -o installed.png
    "$build/tessera" render a.scene.yaml --size 64x48 --strict --quiet -o built.png
    cmp installed.png built.png

    PATH=$1/bin:$PATH PKG_CONFIG_PATH=$2/pkgconfig LD_LIBRARY_PATH=$2 "$sources/tests/install/examples.sh" \
        "$sources/docs/c-api.md"
)

from_package() {
    package=$build/tessera_${version}_$(dpkg --print-architecture).deb
    root=$scratch/root
    apt-get install --simulate -qq "$package" >/dev/null # the scratch root has none of its dependencies
    dpkg --root="$root" --log=/dev/null --force-depends,not-root,bad-path --install "$package" >"$scratch/log" 2>&1 ||
        fail "$(cat "$scratch/log")"
    libdir=$root/usr/lib/$(dpkg-architecture -q DEB_HOST_MULTIARCH)
    sed -i "s|=/usr|=$root/usr|" "$libdir/pkgconfig/tessera.pc"
    check_installed "$root/usr" "$libdir"
    echo "The package works"
}

from_clone() {
    tests/install/snapshot.sh "$scratch/origin"
    clone=$scratch/clone
    prefix=$scratch/prefix
    git clone -q "file://$scratch/origin" "$clone"
    make -s -C "$clone" install dist BUILD=build PREFIX="$prefix" BASELINE_ONLY=1 CFLAGS='-O0 -Werror' >"$scratch/log"
    tar -xzf "$clone/build/tessera-$version.tar.gz" -C "$scratch"
    diff -r -x .git -x build "$clone" "$scratch/tessera-$version"
    rm -rf "$clone"

    check_installed "$prefix" "$prefix/lib"
    make -s -C "$scratch/tessera-$version" uninstall PREFIX="$prefix"
    [ -z "$(find "$prefix" ! -type d)" ] || fail "make uninstall left $(find "$prefix" ! -type d)"
    echo "A clone installs, packs and uninstalls"
}

from_package
from_clone
