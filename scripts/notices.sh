#!/bin/sh
# Prints the notices of libraries: Debian's copyright file of each, and then once each licence that those refer to.
#
# usage: notices.sh LIBRARY...    (an installed Debian package, or the folder of an unpacked source package)
set -eu

heading() {
    printf '\n================================================================================\n%s\n\n' "$1"
}

# Prints the source package's name, its version and the copyright file.
describe() {
    if [ -f "$1/debian/copyright" ]; then
        sed -n "1s/ (\(.*\)).*/ \1/p" "$1/debian/changelog" | tr '\n' ' '
        echo "$1/debian/copyright"
    else
        dpkg-query -W -f '${source:Package} ${source:Version} /usr/share/doc/${Package}/copyright\n' "$1"
    fi
}

libraries=$(for library; do describe "$library" || exit; done)
libraries=$(echo "$libraries" | LC_ALL=C sort -u -k 1,1)

echo "This package contains code from the libraries below, which are under their own terms."
echo "$libraries" | while read -r name version file; do
    heading "$name, from Debian's source package of version $version"
    cat "$file"
done

echo "$libraries" | while read -r _ _ file; do
    grep -oE 'common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "$file" || true
done | LC_ALL=C sort -u | while read -r licence; do
    heading "/usr/share/$licence"
    cat "/usr/share/$licence"
done
