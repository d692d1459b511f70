#!/bin/sh
# Unpacks Debian's ARM64 builds of libraries into a folder. apt keeps its lists there too, so the system's
# architectures stay as they are and root is not needed.
#
# usage: fetch-arm64.sh FOLDER LIBRARY...    (LIBRARY-dev is a package; FOLDER is absolute)
set -eu

root=$1
shift
mkdir -p "$root/apt/lists/partial" "$root/apt/cache/archives/partial" "$root/apt/packages"
: >"$root/apt/status"

for_arm64() {
    tool=$1
    shift
    "$tool" -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
        -o Dir::State::Lists="$root/apt/lists" -o Dir::State::status="$root/apt/status" \
        -o Dir::Cache="$root/apt/cache" "$@"
}

# One unreachable source need not be the one that has our packages.
for_arm64 apt-get update -qq || true
cd "$root/apt/packages"
for library; do
    # The package with the shared library has its version in its name, and comes before its companions.
    runtime=$(for_arm64 apt-cache depends "$library-dev" | sed -n "s/^ *Depends: \($library.*\)/\1/p" | head -n 1)
    for_arm64 apt-get download -qq "$library-dev" "$runtime"
done
for package in *.deb; do
    dpkg -x "$package" "$root"
done
cd "$root"
rm -r apt
