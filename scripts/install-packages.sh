#!/bin/sh
# Installs those of the named Debian packages that are missing, and does nothing when all are there.
# On a system without apt it names them instead.
#
# usage: install-packages.sh [--list-missing] PACKAGE...
set -eu

has_program() {
    command -v "$1" >/dev/null 2>&1
}

has_library() {
    "${PKG_CONFIG:-pkg-config}" --exists "$1" 2>/dev/null
}

# What the build needs counts however it was installed.
is_present() {
    case $1 in
    gcc) has_program "${CC%% *}" ;;
    g++) has_program "${CXX:-g++}" ;;
    libc6-dev) echo '#include <stdio.h>' | $CC -E - >/dev/null 2>&1 ;;
    pkg-config) has_program "${PKG_CONFIG:-pkg-config}" ;;
    libassimp-dev) has_library assimp ;;
    libcmocka-dev) has_library cmocka ;;
    libdeflate-dev) has_library libdeflate ;;
    libdraco-dev) has_library draco ;;
    libexpat1-dev) has_library expat ;;
    libjansson-dev) has_library jansson ;;
    libjpeg-dev) has_library libjpeg ;;
    libopenexr-dev) has_library OpenEXR ;;
    libpng-dev) has_library libpng ;;
    libstb-dev) has_library stb ;;
    libwebp-dev) has_library libwebp ;;
    libyaml-dev) has_library yaml-0.1 ;;
    libzip-dev) has_library libzip ;;
    libzstd-dev) has_library libzstd ;;
    zlib1g-dev) has_library zlib ;;
    *) has_program "$1" || dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed ;;
    esac
}

list_missing() {
    for package; do
        is_present "$package" || printf '%s ' "$package"
    done
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

CC=${CC:-cc}
if [ "${1-}" = --list-missing ]; then
    shift
    list_missing "$@"
    exit
fi

missing=$(list_missing "$@")
[ -n "$missing" ] || exit 0
if ! has_program apt-get; then
    echo "Install your system's equivalents of these Debian packages, then try again: $missing" >&2
    exit 1
fi
if [ "$(id -u)" != 0 ] && ! has_program sudo; then
    echo "Run this as root, then try again: apt-get install $missing" >&2
    exit 1
fi
echo "Installing $missing"
# One unreachable source need not be the one that has our packages.
as_root apt-get update -qq || true
# shellcheck disable=SC2086 # a list of names
as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends $missing
