#!/bin/sh
# Fails unless two folders from render-scenes hold the same files, and says how the first few differ.
#
# usage: compare.sh TESSERA REFERENCE FOLDER [OPTION_OF_DIFF...]
set -eu

tessera=$1
reference=$2
folder=$3
shift 3

if differences=$(LC_ALL=C diff -rq "$@" "$reference" "$folder"); then
    echo "$folder: the same $(find "$folder" -type f | wc -l) images"
    exit
fi
echo "$folder: $(echo "$differences" | wc -l) images differ from $reference"
echo "$differences" | head -n 12 | while read -r first expected _ actual rest; do
    if [ "$first" = Files ]; then
        echo "$actual:"
        "$tessera" diff "$expected" "$actual" 2>&1 | head -n 1
    else
        echo "$first $expected ... $actual $rest"
    fi
done
exit 1
