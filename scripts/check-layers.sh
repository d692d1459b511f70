#!/bin/sh
# Checks that each folder of the library includes only itself and those before it, that the command
# includes only the public header, and that the importer includes only base/.
#
# usage: check-layers.sh FOLDER...    (from the bottom up)
set -eu

status=0

# Prints the includes under src/$1 that do not begin with one of the alternatives in $2.
check() {
    if grep -rnE '^ *# *include *"' "src/$1" | grep -vE "include *\"($2)" >&2; then
        echo "src/$1 may include only: $2" >&2
        status=1
    fi
}

allowed='tessera/|tessera\.h'
for folder; do
    allowed="$allowed|$folder/"
    check "$folder" "$allowed"
done
check cli 'tessera\.h|cli/'
check importer 'base/|importer/'
exit $status
