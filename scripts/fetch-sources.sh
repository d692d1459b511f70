#!/bin/sh
# Unpacks Debian's source packages, with Debian's patches, each into FOLDER/NAME. apt keeps its lists there too, so
# the system's configuration stays as it is and root is not needed.
#
# usage: fetch-sources.sh FOLDER NAME...
set -eu

release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
rm -rf "$1/apt"
mkdir -p "$1/apt/lists/partial" "$1/apt/parts"
cd "$1/apt"
shift

# The sources are beside the packages, in whichever archives the system takes those from.
# shellcheck disable=SC2016 # apt's own variables
apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' |
    grep -E " $release(-security)? main$" | sort -u >sources.list

for_sources() {
    apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Etc::SourceList="$PWD/sources.list" \
        -o Dir::Etc::SourceParts="$PWD/parts" -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" "$@"
}

download() {
    for_sources source --download-only --only-source "$1" >/dev/null
}

# One unreachable source need not be the one that has our packages.
for_sources update || true
for name; do
    if ! download "$name" 2>/dev/null; then
        echo "warning: the mirror lacks the newest sources of $name; taking $release's, without later security updates" >&2
        rm -f "$name"_*
        download "$name/$release"
    fi
    rm -rf "../$name"
    # apt has checked the files against the archive's signature.
    dpkg-source -q --no-check --no-copy --extract "$name"_*.dsc "../$name" >/dev/null
done
cd ..
rm -r apt
