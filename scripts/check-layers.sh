#!/bin/sh
# Checks that each folder of the library includes only itself and those before it, that only base/platform talks
# to the system, that review/ reaches the renderer only through its front door, that the command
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

# Threads, signals, paths, locale, clocks and child processes. <stdlib.h> and <stdio.h> declare a few more.
headers='pthread|threads|sched|semaphore|signal|spawn|unistd|fcntl|poll|dlfcn|dirent|fnmatch|glob|ftw|libgen'
headers="$headers|locale|xlocale|langinfo|time|sys/[a-z_]+"
calls='realpath|popen|system|mkstemp|mkdtemp'

check_platform() {
    if grep -rnE --include='*.[ch]' --exclude-dir=platform \
        "^ *# *include *<($headers)\.h>|(^|[^a-z_])($calls)\(" "src/$1" >&2; then
        echo "src/$1 must leave the system to src/base/platform" >&2
        status=1
    fi
}

allowed='tessera/|tessera\.h'
for folder; do
    allowed="$allowed|$folder/"
    check "$folder" "$allowed"
    check_platform "$folder"
done
check review 'tessera/|base/|image/|review/|scene/|render/frame\.h'
check cli 'tessera\.h|cli/'
check importer 'base/|importer/'
check draco_decoder 'base/|load/formats/draco/protocol\.h'
exit $status
