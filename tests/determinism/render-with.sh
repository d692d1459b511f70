#!/bin/bash
# Renders every test case of the scenes through a `tessera` command: with all layers as floats in a process for each,
# and as goldens in one process.
#
# usage: render-with.sh COMMAND LIST_CASES FOLDER SCENE...
set -euo pipefail

command=$1
list_cases=$2
folder=$3
shift 3

rm -rf "$folder"
"$list_cases" "$@" | while IFS=$'\t' read -r -a words; do
    "$command" render --strict --quiet --threads 2 -o "$folder/${words[0]}.exr" "${words[@]:1}"
done
"$command" test --quiet --threads 3 --update --golden "$folder/goldens" "$@" >/dev/null
