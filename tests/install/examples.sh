#!/bin/sh
# Follows a Markdown page in the current folder: saves each block that opens with a comment naming its file,
# then runs the `sh` blocks in order, with the compiler's warnings as errors.
#
# usage: examples.sh PAGE
set -eu

awk '
    /^```sh/ { file = "commands.sh"; next }
    /^```./ { getline; file = /^(\/\/|#) [a-z_.]+$/ ? $2 : "" }
    /^```$/ { file = "" }
    file { print > file }' "$1"

cc() {
    command cc -Wall -Wextra -pedantic -Werror "$@"
}

# shellcheck source=/dev/null
. ./commands.sh
